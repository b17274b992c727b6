"""`openlore completion`: scripts for shell completion."""

import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print a script that has your shell complete commands and options.

    In ~/.bashrc or ~/.zshrc: `eval "$(openlore completion bash)"`, or `zsh`. In config.fish:
    `openlore completion fish | source`.
    """
    kind = get_completion_class(shell)
    assert kind
    for name in ("openlore", "openlore-gov"):
        variable = f"_{name.replace('-', '_').upper()}_COMPLETE"
        click.echo(kind(ctx.find_root().command, {}, name, variable).source())
        if shell == "bash":  # Where there is nothing to offer, files are, as for any command.
            click.echo(f"compopt -o default {name}")
