"""`openlore doctor`: checking the setup."""

import sys

import click
import msgspec

from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.setup.doctor import examine


@click.command("doctor")
@reporting
@pass_console
def command(console: Console) -> None:
    """Check git, the config, specs, links, ADRs, hooks and agents. Exit code 1 if one fails."""
    checks = examine(console.config_file())
    for check in checks:
        show = console.notice if check.status == "fail" and console.quiet else console.say
        show(f"{check.status:<5} {check.name}: {check.detail}")
        if check.fix:
            show(f"      {check.fix}")
    console.data(msgspec.to_builtins(checks))
    sys.exit(1 if any(check.status == "fail" for check in checks) else 0)
