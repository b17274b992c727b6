"""Opening the work tree's analysis, and running an MCP tool, on behalf of a command."""

from typing import Any

import click

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.interfaces.cli import indexing
from openlore_gov.interfaces.cli.console import Console
from openlore_gov.interfaces.mcp.tools import table
from openlore_gov.interfaces.mcp.tools.tool import Caller, Json


def open_analysis(
    console: Console, directory: str | None = None, *, untracked: bool = True
) -> WorkTreeAnalysis:
    workspace = console.open(directory)
    analysis = WorkTreeAnalysis(workspace, indexing.progress_bar(console), untracked=untracked)
    analysis.scope = console.scope(workspace)
    click.get_current_context().call_on_close(analysis.close)
    return analysis


def run_tool(console: Console, name: str, directory: str | None = None, /, **given: Any) -> Json:
    """The tool's answer, which `--json` prints."""
    answer = tool_answer(console, name, directory, **given)
    console.data(answer)
    return answer


def tool_answer(console: Console, name: str, directory: str | None = None, /, **given: Any) -> Json:
    tool = table.of_preset()[name]
    arguments = tool.parse(given)
    caller = Caller(llm_options=console.llm_options()) if given.get("useLlm") else Caller()
    answer = tool.run(open_analysis(console, directory), caller, arguments)
    assert isinstance(answer, dict)
    return answer
