"""The commands and flags that only the npm tool openlore has, and what a user of each is told."""

from collections.abc import Callable, Sequence

import click

from openlore_gov.interfaces.cli.console import Console, F

NO_PANIC = "there is no panic mode. To stop an agent's tools, see: openlore guard --help"
_NO_FEDERATION = "there is no federation: each repository is read by itself"
_SHARING = "to share the graph's facts, run: openlore sync --graph"

COMMANDS = {
    "blast-radius": "use the MCP tool blast_radius, or: openlore drift --suggest-tests",
    "briefing-since": "use the MCP tool detect_changes, with a base",
    "certify-public-surface": "the MCP tool structural_diff lists changed signatures",
    "change-status": "for OpenSpec's changes, run: openspec list",
    "connect list": "run: openlore status",
    "connect remove": "run: openlore disconnect",
    "coverage-gaps": "for one function, run: openlore graph tests NAME",
    "embed": "set EMBED_PROVIDER=local or EMBED_BASE_URL, and run: openlore analyze --embed",
    "enforce": "set gate.policy in the config, and run: openlore drift --staged",
    "env-impact": "for the files that read each variable, run: openlore graph env",
    "error-propagation": "exceptions are not followed. For callers: openlore graph callers NAME",
    "export bundle": _SHARING,
    "export scip": "the formats are json, mermaid and dot: openlore export --format FORMAT",
    "features": "run: openlore status",
    "find-clones": "run: openlore graph clones",
    "impact-certificate": "use the MCP tool blast_radius, or: openlore drift --suggest-tests",
    "import": _SHARING,
    "mapping": "links are read afresh each time. See: openlore link, and openlore audit",
    "plugin-manifest": "this program is no OpenSpec plugin",
    "preflight": "the graph is brought up to date before each answer",
    "prove": "to see how agents use the tools, run: openlore telemetry",
    "refresh-stories": "for each story, run: openlore annotate STORY DESCRIPTION",
    "review": "run: openlore drift --format markdown",
    "serve": "there is no daemon. Each agent starts its own server: openlore connect",
    "style-fingerprint": "style is not measured. To state a convention: openlore learnings add",
    "update": "upgrade openlore-gov with the tool that installed it",
    **dict.fromkeys(("federation", "manifest", "spec-store", "working-set"), _NO_FEDERATION),
    **dict.fromkeys(("gryph-watch", "panic-calibrate", "panic-check", "panic-hotspots"), NO_PANIC),
    **dict.fromkeys(("panic-level", "panic-replay", "panic-validate"), NO_PANIC),
}


def refuse_command(words: Sequence[str]) -> None:
    for name in (" ".join(words[:2]), words[0]):
        if name in COMMANDS:
            raise click.UsageError(f"only the npm tool has `{name}`: {COMMANDS[name]}")


def needless(*names: str, why: str, is_flag: bool = True) -> Callable[[F], F]:
    """A flag without which the command does the same. Scripts that pass it go on working."""

    def answer(ctx: click.Context) -> None:
        ctx.find_root().ensure_object(Console).notice(f"openlore: {names[-1]} has no effect: {why}")

    return _hidden(names, is_flag, answer)


def refused(*names: str, why: str, is_flag: bool = True) -> Callable[[F], F]:
    """A flag that asks for something which the command would not do."""

    def answer(ctx: click.Context) -> None:
        raise click.UsageError(f"{names[-1]} is not supported: {why}", ctx)

    return _hidden(names, is_flag, answer)


def _hidden(
    names: Sequence[str], is_flag: bool, answer: Callable[[click.Context], None]
) -> Callable[[F], F]:
    def check(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value not in (None, False) and not ctx.resilient_parsing:
            answer(ctx)

    return click.option(*names, is_flag=is_flag, hidden=True, expose_value=False, callback=check)
