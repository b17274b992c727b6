"""What all commands share: the global options, printing, and opening the repository."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import click

from openlore_gov.foundation.errors import OpenloreError, cause_of

if TYPE_CHECKING:
    from openlore_gov.drift.scope import Scope
    from openlore_gov.foundation import llm
    from openlore_gov.foundation.workspace import Workspace
    from openlore_gov.interfaces.reports import Options

F = TypeVar("F", bound=Callable[..., Any])

_MODEL_FLAGS = frozenset({"--api-base", "--insecure", "--timeout"})
_IF_UNUSED = {"--config": "this command does not take its settings from it"} | dict.fromkeys(
    sorted(_MODEL_FLAGS), "no model was asked"
)


class Console:
    quiet = verbose = no_color = as_json = insecure = False
    config: str | None = None
    api_base = ""
    timeout_ms = 0
    unused: frozenset[str] = frozenset()  # The flags that were given, and not yet asked for.

    @contextlib.contextmanager
    def warning_of_unused_flags(self) -> Iterator[None]:
        """Warn of the global flags that the command did not use.

        They may stand before any command's name, so the parser cannot refuse them.
        """
        try:
            yield
        except SystemExit:
            self._warn_of_unused()
            raise
        self._warn_of_unused()

    def _warn_of_unused(self) -> None:
        for flag, reason in _IF_UNUSED.items():
            if flag in self.unused:
                self.notice(f"openlore: {flag} had no effect: {reason}")

    def config_file(self) -> str | None:
        self.unused -= {"--config"}
        return self.config

    def open(self, folder: str | None = None) -> "Workspace":
        from openlore_gov.foundation.workspace import Workspace

        return click.get_current_context().with_resource(Workspace(folder))

    def scope(self, workspace: "Workspace", **choices: Any) -> "Scope":
        from openlore_gov.drift.scope import Scope
        from openlore_gov.foundation import config

        settings = config.from_file(path) if (path := self.config_file()) else None
        return Scope(folder=workspace.repo.prefix, config=settings, **choices)

    def options(self, seconds: float = 0, *, to_file: bool = False) -> "Options":
        from openlore_gov.foundation.actors import current_agent
        from openlore_gov.interfaces.reports import Options

        colour = not (to_file or self.no_color or os.environ.get("NO_COLOR")) and os.isatty(1)
        return Options(
            verbose=self.verbose,
            quiet=self.quiet,
            colour=colour,
            for_agent=bool(current_agent()) and not to_file,
            seconds=seconds,
        )

    def llm_options(self, model: str = "") -> "llm.Options":
        from openlore_gov.foundation import llm

        self.unused -= _MODEL_FLAGS
        return llm.Options(model, self.api_base, self.insecure, self.timeout_ms)

    @property
    def can_ask(self) -> bool:
        return sys.stdin.isatty() and not (self.as_json or self.quiet)

    def say(self, *lines: str) -> None:
        """Print a result as text, unless --quiet or --json was given."""
        if not (self.quiet or self.as_json):
            _write(lines, err=False)

    def notice(self, *lines: str) -> None:
        _write(lines, err=True)

    def progress(self, step: str) -> None:
        """Say what a long command is at, unless --quiet or --json was given."""
        if not (self.quiet or self.as_json):
            self.notice(f"{step}...")

    def data(self, value: object) -> None:
        """Print a result as JSON, if --json was given."""
        if self.as_json:
            click.echo(json.dumps(value, indent=2))

    def line_of_data(self, value: object) -> None:
        """Print one of a stream of results as a line of JSON, if --json was given."""
        if self.as_json:
            import msgspec

            click.echo(msgspec.json.encode(value))

    @contextlib.contextmanager
    def without_json(self) -> Iterator[None]:
        """Keep a command that another one runs from printing a second JSON document."""
        as_json, quiet = self.as_json, self.quiet
        self.as_json, self.quiet = False, quiet or as_json
        try:
            yield
        finally:
            self.as_json, self.quiet = as_json, quiet

    def fail(self, error: Exception) -> None:
        from openlore_gov.foundation.redaction import redact

        cause = redact(cause_of(error))  # It may quote a remote's URL, or a line of a file.
        if self.verbose and not isinstance(error, OpenloreError):
            import traceback

            traceback.print_exception(error, file=sys.stderr)
        self.data({"error": cause})
        self.notice(f"openlore: could not run: {cause}")


pass_console = click.make_pass_decorator(Console, ensure=True)


def _write(lines: tuple[str, ...], *, err: bool) -> None:
    from openlore_gov.interfaces.reports.terminal import safe

    for line in lines:
        click.echo(safe(line), err=err)


def _console_option(*names: str, **settings: Any) -> Callable[[F], F]:
    """Return an option whose value is stored on the `Console`, and not passed to the command."""

    def keep(ctx: click.Context, parameter: click.Parameter, value: object) -> None:
        if value:
            console = ctx.find_root().ensure_object(Console)
            setattr(console, str(parameter.name), value)
            console.unused |= {names[0]}

    return click.option(*names, expose_value=False, callback=keep, **settings)


def shared_options(command: F) -> F:
    """These may stand before or after the command's name."""
    for option in (
        _console_option(
            "--config", metavar="PATH", help="Use this config file in place of the project's."
        ),
        _console_option("--no-color", is_flag=True, help="Print no colours."),
        _console_option("-v", "--verbose", is_flag=True, help="Print everything in full."),
        _console_option("-q", "--quiet", is_flag=True, help="Print only what blocks, and errors."),
    ):
        command = option(command)
    return command


def model_options(command: F) -> F:
    """The options of a command that asks a model. They too may stand before its name."""
    for option in (
        _console_option(
            "--timeout",
            "timeout_ms",
            type=click.IntRange(min=1),
            metavar="MS",
            help="Wait this long for a model's reply.",
        ),
        _console_option(
            "--insecure", is_flag=True, help="Do not check the model server's certificate."
        ),
        _console_option("--api-base", metavar="URL", help="Reach the model at this address."),
    ):
        command = option(command)
    return command


def reporting(command: F) -> F:
    """The options of a command that has a result."""
    as_json: Callable[[F], F] = _console_option(
        "--json", "as_json", is_flag=True, help="Print JSON."
    )
    return as_json(shared_options(command))


def complete_path(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
    return click.Path().shell_complete(ctx, parameter, typed)


def file_option(name: str, help: str, **settings: Any) -> Callable[[F], F]:
    """Names a file to write. A wrong name is refused before the work is done."""

    def check(ctx: click.Context, parameter: click.Parameter, path: str | None) -> str | None:
        if path == "-":
            raise click.BadParameter("it takes the name of a file, and - is not standard output")
        if path and os.path.isdir(path):
            raise click.BadParameter(f"{path} is a folder")
        return path

    return click.option(
        name, metavar="FILE", callback=check, shell_complete=complete_path, help=help, **settings
    )


def require_alone(name: str) -> None:
    """Refuse other flags beside this one, which runs another command that would not see them."""
    ctx = click.get_current_context()
    given = [
        each
        for each in ctx.command.params
        if each.expose_value
        and ctx.get_parameter_source(str(each.name)) is click.core.ParameterSource.COMMANDLINE
    ]
    if others := [each.opts[0] for each in given if name not in each.opts]:
        raise click.UsageError(f"{name} goes without {' and '.join(others)}")


def listed(
    ctx: click.Context, parameter: click.Parameter, values: tuple[str, ...]
) -> tuple[str, ...]:
    """An option that may be repeated, or hold a comma-separated list."""
    return tuple(item.strip() for value in values for item in value.split(",") if item.strip())
