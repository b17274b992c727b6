"""The commands. Each parses, calls and prints, and is imported only when it is run."""

import functools
import importlib
import sys
from typing import Any

import click

from openlore_gov import __version__
from openlore_gov.interfaces import ignored_options
from openlore_gov.interfaces.cli.console import Console, model_options, shared_options

# The commands, as `--help` lists them. Each is the function `command` in the module of its name.
GROUPS = {
    "Every day": ("drift", "review", "ack", "why", "link", "view"),
    "Setting up": ("init", "demo", "connect", "disconnect", "hooks", "doctor", "completion"),
    "Specs": ("audit", "propose", "generate", "verify", "test", "digest", "annotate"),
    "Decisions": ("decisions", "adr", "sync"),
    "Agents": ("learnings", "guard", "status", "activity", "mcp", "telemetry", "agent"),
    "Code": ("orient", "graph", "analyze", "export"),
    "CI and upkeep": ("ci", "gc"),
    "The npm tool's spellings": ("install", "setup", "run"),
}
COMMANDS = tuple(sorted(name for names in GROUPS.values() for name in names))


@functools.cache
def _load(name: str) -> click.Command:
    command: click.Command = importlib.import_module(f"{__name__}.{name}").command
    for flag, why in ignored_options.FLAGS.get(name, {}).items():
        command.params.append(_ignored_option(flag, why))
    return command


def _ignored_option(flag: str, why: str) -> click.Option:
    names = flag.removesuffix("=").split()

    def notify(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value not in (None, False) and not ctx.resilient_parsing:
            console = ctx.find_root().ensure_object(Console)
            console.notice(f"openlore: {names[-1]} has no effect: {why}")

    is_flag = not flag.endswith("=")
    return click.Option(names, is_flag=is_flag, hidden=True, expose_value=False, callback=notify)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return _load(cmd_name)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The commands come first. Click's own group puts them after the options."""
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands by group, each with the whole first sentence of its help."""
        width = max(map(len, COMMANDS))
        for title, names in GROUPS.items():
            rows = [
                (name.ljust(width), _load(name).get_short_help_str(limit=sys.maxsize))
                for name in names
                if not _load(name).hidden
            ]
            with formatter.section(title):
                formatter.write_dl(rows)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing:
            if args == ["help"]:
                click.echo(ctx.get_help())
                ctx.exit()
            args = [*args[1:], "--help"] if args[0] == "help" else args
        try:
            return super().resolve_command(ctx, args)
        except click.UsageError as error:
            message = f"{error.format_message()} {ignored_options.SWITCHING_HINT}"
            raise click.UsageError(message, ctx) from None

    def invoke(self, ctx: click.Context) -> Any:
        """Exit code 1 means findings, so no failure may end with it."""
        try:
            with ctx.ensure_object(Console).warning_of_unused_flags():
                return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (KeyboardInterrupt, click.Abort):
            ctx.exit(130)
        except BrokenPipeError:
            sys.stdout = None
            ctx.exit(2)
        except Exception as error:
            ctx.ensure_object(Console).fail(error)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "-V", "--version", message="%(version)s")
@shared_options
@model_options
def cli() -> None:
    """Keep code, specs and architectural decisions in step.

    To start, run `openlore init` in your repository.

    Exit codes: 0 fine, 1 findings or a closed gate, 2 could not run.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    cli(obj=Console())
