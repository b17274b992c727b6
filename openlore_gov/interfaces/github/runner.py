"""What a step says to the runner: log lines, annotations, its summary and its outputs."""

import os
import re
import secrets
from collections.abc import Callable, Iterator, Mapping

from openlore_gov.drift.findings import SEVERITIES, Verdict
from openlore_gov.interfaces.reports.terminal import safe

MAX_SUMMARY_BYTES = 1_000_000
_ANNOTATIONS_PER_LEVEL = 10  # GitHub drops the rest.


def without_commands(text: str) -> str:
    """Escape what the runner would take as a command: `::` at a line's start, and `##[`."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1\\u003a", text).replace("##[", r"#\u0023[")


def annotation(level: str, message: str, **properties: object) -> str:
    listed = ",".join(
        f"{key}={_escaped(safe(str(value))).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    text = _escaped("\n".join(map(safe, message.split("\n"))))
    return f"::{level} {listed}::{text}"


def annotations(verdict: Verdict, line_of: Callable[[str, int], int]) -> Iterator[str]:
    left_out = 0
    for severity in SEVERITIES:
        findings = [finding for finding in verdict.findings if finding.severity == severity]
        left_out += len(findings[_ANNOTATIONS_PER_LEVEL:])
        for finding in findings[:_ANNOTATIONS_PER_LEVEL]:
            lines = [
                finding.message,
                finding.quote and f'"{finding.quote}"',
                finding.note,
                finding.suggestion,
            ]
            yield annotation(
                "notice" if severity == "info" else severity,
                "\n".join(safe(line) for line in lines if line),
                file=finding.place[0],
                line=line_of(*finding.place),
                title=f"openlore {finding.kind}",
            )
    if left_out:
        yield f"openlore: {left_out:,} more findings have no annotation: GitHub keeps ten a level."


def summarise(env: Mapping[str, str], markdown: str) -> None:
    _append(env.get("GITHUB_STEP_SUMMARY"), markdown)


def set_outputs(env: Mapping[str, str], outputs: Mapping[str, object]) -> None:
    end = secrets.token_hex(16)
    lines = (
        f"{key}<<{end}\n{value}\n{end}\n" if re.search("[\r\n]", str(value)) else f"{key}={value}\n"
        for key, value in outputs.items()
    )
    _append(env.get("GITHUB_OUTPUT"), "".join(lines))


def _append(path: str | None, text: str) -> None:
    if path:
        with open(path, "ab") as file:
            file.write(os.fsencode(text))


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
