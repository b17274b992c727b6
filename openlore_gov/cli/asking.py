"""What the commands that answer as a tool does share."""

from typing import Any

import click

from openlore_gov.cli import indexing
from openlore_gov.cli.console import Console
from openlore_gov.orient.study import Study
from openlore_gov.tools import table
from openlore_gov.tools.tool import Caller, Json


def open_study(console: Console, directory: str | None = None, *, untracked: bool = True) -> Study:
    workspace = console.open(directory)
    study = Study(workspace, indexing.progress_bar(console), untracked=untracked)
    study.scope = console.scope(workspace)
    click.get_current_context().call_on_close(study.close)
    return study


def ask(console: Console, name: str, directory: str | None = None, /, **given: Any) -> Json:
    """The tool's answer, which `--json` prints."""
    tool = table.of_preset()[name]
    arguments = tool.parse(given)
    caller = Caller(llm_options=console.llm_options()) if given.get("useLlm") else Caller()
    answer = tool.run(open_study(console, directory), caller, arguments)
    assert isinstance(answer, dict)
    console.data(answer)
    return answer
