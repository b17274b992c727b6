"""JUnit XML: a suite per spec, and a case per requirement or ADR. A name never holds a line."""

import posixpath

from junit_xml import TestCase, TestSuite, to_xml_report_string

from openlore_gov.drift.findings import Finding, Verdict
from openlore_gov.interfaces.reports import Options, text
from openlore_gov.interfaces.reports.terminal import safe

_WHOLE, _ADRS, _CHANGE = "(the spec as a whole)", "(ADRs)", "(the change)"
_Name = tuple[str, str]  # A suite's and a case's.


def render(verdict: Verdict, options: Options) -> str:
    assert verdict.survey
    cases: dict[_Name, TestCase] = {}
    for each in (*verdict.survey.requirements, *verdict.survey.adrs):
        name = (
            _name(each.project, each.spec, each.name)
            if each.spec
            else _adr(each.project, each.path)
        )
        cases[name] = _case(name, each.path)
        if not each.is_linked:
            cases[name].add_skipped_info("no code is linked to it")
    found: dict[_Name, list[Finding]] = {}
    for finding in (*verdict.findings, *verdict.cleared):
        found.setdefault(_home(finding), []).append(finding)
    for name, findings in found.items():
        case = cases[name] = _case(name, findings[0].source or findings[0].path)
        blocking = [f for f in findings if not f.cleared and f.reaches(verdict.fail_on)]
        if blocking:
            more = f" (and {len(blocking) - 1:,} more)" * (len(blocking) > 1)
            case.add_failure_info(
                safe(blocking[0].message) + more, _told(blocking), blocking[0].kind
            )
        case.stdout = _told([f for f in findings if f.cleared or not f.reaches(verdict.fail_on)])
    if not cases:  # Readers take a report without cases for a broken one.
        case = cases[_CHANGE, "drift"] = _case((_CHANGE, "drift"))
        case.add_skipped_info(safe(text.summary(verdict)))
    return _document(cases)


def failure(cause: str) -> str:
    case = _case((_CHANGE, "drift"))
    case.add_error_info(safe(f"openlore could not run: {cause}"))
    return _document({(_CHANGE, "drift"): case})


def _home(finding: Finding) -> _Name:
    if finding.kind.startswith("adr-"):
        return _adr(finding.project, finding.source)
    if finding.spec:
        return _name(finding.project, finding.spec, finding.requirement)
    return _name(finding.project, _CHANGE, finding.id)


def _name(project: str, spec: str, requirement: str) -> _Name:
    return f"{project}: {spec}" if project else spec, requirement or _WHOLE


def _adr(project: str, path: str) -> _Name:
    """By its path, since two ADRs may share a number and a title may be reworded."""
    return _name(project, _ADRS, posixpath.splitext(path.removeprefix(f"{project}/"))[0])


def _case(name: _Name, file: str = "") -> TestCase:
    return TestCase(safe(name[1]), classname=safe(name[0]), file=safe(file) or None)


def _told(findings: list[Finding]) -> str:
    options = Options(verbose=True)
    return "\n\n".join(
        "\n".join(text.cleared(each, options) if each.cleared else text.in_full(each, options))
        for each in findings
    )


def _document(cases: dict[_Name, TestCase]) -> str:
    suites: dict[str, list[TestCase]] = {}
    for name in sorted(cases):
        suites.setdefault(safe(name[0]), []).append(cases[name])
    listed = [TestSuite(name, members) for name, members in suites.items()]
    return str(to_xml_report_string(listed, encoding="utf-8"))
