import re

from click.testing import CliRunner

from openlore_gov.interfaces.cli import COMMANDS, cli


def test_help_lists_each_command_once_by_group_and_cuts_nothing_short():
    text = CliRunner().invoke(cli, ["--help"], terminal_width=60).output
    listed = re.findall(r"(?m)^  ([a-z]+)  ", text)
    assert listed[:6] == ["drift", "review", "ack", "why", "link", "view"]
    assert sorted(listed) == [name for name in COMMANDS if name != "agent"]
    assert text.index("openlore init") < text.index("Every day:")
    spellings = text.partition("The npm tool's spellings:")[2]
    assert re.findall(r"(?m)^  ([a-z]+)  ", spellings) == ["install", "setup", "run"]
    commands = " ".join(text.partition("Every day:")[2].split())
    assert "..." not in commands
    assert "and what the guard did." in commands
