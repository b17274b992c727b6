"""Changes that break the rule of a required learning."""

import shlex
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from openlore_gov.code import source
from openlore_gov.code.fingerprints.symbols import MODE
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import REMOVED, Edit
from openlore_gov.drift.findings import CHANGED_RULE_NOTE, Finding
from openlore_gov.foundation import globs
from openlore_gov.foundation.cache import digest
from openlore_gov.specs import required, rule_matching, targets
from openlore_gov.specs.records import Acknowledgement
from openlore_gov.specs.rule_matching import Rule


def violations(comparison: Comparison, edits: list[Edit]) -> Iterator[Finding]:
    """A change must obey the rules of the base, and any rules that it adds."""
    head = comparison.head
    # A rule that has only moved to another line is the same rule.
    head_rules = {replace(rule, line=0): rule for rule in head.rules}
    rules = {replace(rule, line=0): rule for rule in comparison.base.rules} | head_rules
    records = [*head.records("acks"), *head.records("rewrites")]
    edits = [x for x in edits if not any(globs.matches(each, x.change.path) for each in records)]
    findings: dict[str, Finding] = {}
    for key, rule in rules.items():
        if not rule.is_on_files:
            continue
        note = "" if key in head_rules else CHANGED_RULE_NOTE
        for edit in edits:
            if finding := _violation(rule, edit):
                findings[finding.id] = replace(finding, project=head.root, note=note)
    return (_settled(comparison, finding) for finding in findings.values())


def _violation(rule: Rule, edit: Edit) -> Finding | None:
    change = edit.change
    if not (covered := list(filter(rule.covers, change.paths))):
        return None
    path = covered[-1]
    where = f" --project {shlex.quote(rule.project)}" if rule.project else ""
    ack = f"a person may allow it: openlore ack 'rule#{rule.id}'{where} --reason '...'"
    finding = Finding(
        id=f"learning-violation:{path}:{rule.id}",
        kind="learning-violation",
        severity="error",
        message=f"rule {rule.id} forbids changing this file",
        suggestion=f"Undo the change, or {ack}",
        path=path,
        rule=rule.id,
        quote=rule.statement,
        source=targets.place(rule.project, rule_matching.FILE),
        source_line=rule.line,
        fingerprints={path: change.new.oid if change.new else REMOVED},
    )
    if not rule.matcher.reads_text:
        if edit.mode_differs:
            mode = {MODE: edit.unit(MODE).fingerprint}
            return replace(finding, fingerprints=finding.fingerprints | mode)
        return None if _is_only_layout(edit) else finding
    if not (edit.new and change.new and rule.covers(change.path)):
        return None
    if change.new.size() > source.MAX_BYTES:
        message = f"this is over {source.MAX_BYTES >> 20} MiB, so rule {rule.id} was not applied"
        suggestion = "If it need not be, name it under `except` in the rule"
        return replace(
            finding, severity="info", advisory=True, message=message, suggestion=suggestion
        )
    before = edit.old.lines if edit.old and rule.covers(edit.old.path) else []
    if not (lines := rule.added_lines("\n".join(before), "\n".join(edit.new.lines))):
        return None
    return replace(
        finding,
        message=f"this adds text that rule {rule.id} forbids",
        suggestion=f"Take it out, or {ack}",
        line=lines[0][0],
        diff=tuple(f"+{text}" for _, text in lines),
        fingerprints={digest(rule_matching.squashed(text).encode()): "added" for _, text in lines},
    )


def _is_only_layout(edit: Edit) -> bool:
    """Whether only formatting changed. A comment counts, as the file is not to be touched."""
    if not (edit.old and edit.new and edit.old.path == edit.new.path) or edit.changed:
        return False
    return len({rule_matching.squashed("".join(file.lines)) for file in (edit.old, edit.new)}) == 1


def _settled(comparison: Comparison, finding: Finding) -> Finding:
    """Mark a finding as cleared if a person has acknowledged it."""
    head = comparison.head
    matching = [
        ack
        for _, ack in head.acknowledgements(required.ACKS)
        if ack.requirement == finding.rule
        and targets.place(head.root, ack.path) == finding.path
        and ack.fingerprints.items() & finding.fingerprints.items()
    ]

    def cover_it(acks: Iterable[Acknowledgement]) -> bool:
        allowed = {item for ack in acks for item in ack.fingerprints.items()}
        return allowed >= finding.fingerprints.items()

    by_people = tuple(ack for ack in matching if ack.by == "person")
    if cover_it(by_people):
        return replace(finding, cleared="it was acknowledged", acknowledgements=by_people)
    if cover_it(matching):
        note = f"{finding.note} An agent acknowledged this, but a rule asks for a person."
        return replace(finding, note=note.strip())
    return finding
