"""What `connect` and `disconnect` do to the bytes of a host's files."""

import json
import re
import tomllib

import pytest

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.setup.wiring import connections, hosts
from openlore_gov.interfaces.setup.wiring.jsonc import Document

CLAUDES = ".claude/settings.json"
CODEXES = ".codex/config.toml"
VIBES = ".vibe/config.toml"
CLINES = "../home/.cline/data/settings/cline_mcp_settings.json"
BEGIN, END = "<!-- BEGIN OPENLORE -->", "<!-- END OPENLORE -->"


def connect(repo, names, **choices):
    with Workspace(str(repo.path)) as workspace:
        site = connections.find_site(workspace, **choices)
        return connections.connect(workspace, site, hosts.named(names.split()))


def disconnect(repo, names=""):
    with Workspace(str(repo.path)) as workspace:
        return connections.disconnect(workspace, connections.find_site(workspace), names.split())


def everything(repo):
    return {
        str(path): path.is_file() and (path.read_bytes(), path.stat().st_mode)
        for path in repo.path.parent.rglob("*")
        if ".git" not in path.parts
    }


def only_adds(old, new):
    rest = iter(new)
    return all(each in rest for each in old)


@pytest.mark.parametrize("name", [host.name for host in hosts.HOSTS])
def test_a_host_is_connected_once_and_leaves_nothing(repo, name):
    before = everything(repo)
    assert {each.action for each in connect(repo, name, with_skills=True).files} == {"create"}
    assert "record_decision" in repo.read("AGENTS.md")
    assert connect(repo, name).files == []
    assert disconnect(repo).agents == [name]
    assert everything(repo) == before
    repo.sh("git config openlore.program", code=1)


REVERSIBLE = [
    ("vscode", ".vscode/mcp.json", '// Mine\n{\n\t"servers": {\n\t\t"a": {}, // A, }\n\t},\n}\n'),
    ("vscode", ".vscode/mcp.json", '{\n  "inputs": [] // Last  \n  /* "x": 1, */\n}'),
    ("vscode", ".vscode/mcp.json", '{\n  "servers": {\n    // None yet\n  }\n}\n'),
    ("claude", ".mcp.json", '\ufeff{\r\n    "mcpServers": {\r\n        "é": {}\r\n    }\r\n}\r\n'),
    ("claude", ".mcp.json", '{"mcpServers":{"a":{"url":"http://x/*,]","n":1e+5}}}'),
    ("claude", CLAUDES, '{ "hooks": { "Stop": [ { "hooks": [{ "command": "say" }] } ] } }\n'),
    ("claude", ".mcp.json", '{ "a": 1,\n  "mcpServers": { "a": {},\n    "b": {} } }\n'),
    ("opencode", "opencode.jsonc", '{\n  "model": "a/b", // Cheap\n}\n'),
    ("gemini", ".gemini/settings.json", '{\n  "ui": {\n    "theme": "\\u00e9"\n  }\n}\n'),
    ("cursor", ".cursor/hooks.json", '{"version": 1, "hooks": {"preToolUse": [{"command": "x"}]}}'),
    ("codex", CODEXES, '# Mine\nmodel = "é"\n\n[mcp_servers.a]\ncommand = "a" # A\n# End\n'),
    ("codex", CODEXES, "\ufeff[mcp_servers]\r\na = { command = 'a' }\r\n\r\n[tui]\r\nx = 1\r\n"),
    ("codex", CODEXES, 'mcp_servers.a.command = "a"\n'),
    ("vibe", VIBES, '[[mcp_servers]]\nname = "a"\n\n[tools.bash]\npermission = "ask"\n'),
    ("vibe", VIBES, 'mcp_servers = [] # None\nactive_model = "m"\n'),
    ("vibe", VIBES, 'mcp_servers = [\n    { name = "a" },\n]\n'),
    ("codex", "AGENTS.md", "# Ours\r\n\r\n```\r\n<!-- BEGIN OPENLORE -->\r\n```\r\n\r\n"),
    ("claude", CLAUDES, '{"hooks": {"Stop": ["odd"], "Other": 1}}'),
    ("codex", "AGENTS.md", f"{END}\n\n<div>Mine</div>\n"),
    ("codex", "AGENTS.override.md", "- A list\n"),
    ("claude", "CLAUDE.md", "Not an import: `@AGENTS.md`\n"),
]
# Nothing in the connected file tells how these were.
FROM_THE_BACKUP = [
    ("claude", CLAUDES, '{"hooks": {"Stop": []}, "model": "x"}'),
    ("claude", CLAUDES, "{}"),
    ("claude", CLAUDES, ""),
    ("opencode", "opencode.json", '{\n  "$schema": "https://opencode.ai/config.json"\n}\n'),
    ("opencode", "opencode.jsonc", "// Later"),
    ("cline", CLINES, '{\n  "mcpServers": {\n  }\n}'),
    (
        "cursor",
        ".cursor/mcp.json",
        '{"mcpServers": {"openlore": {"command": "openlore", "args": ["mcp"]}}}',
    ),
    ("codex", CODEXES, 'mcp_servers = { a = { command = "a" } }\n'),
    ("codex", "AGENTS.md", "No last newline"),
]


@pytest.mark.parametrize(("name", "path", "text"), REVERSIBLE + FROM_THE_BACKUP)
def test_the_users_bytes_stay_and_come_back(repo, name, path, text):
    file = repo.write({path: text.encode()}).path / path
    file.chmod(0o600)
    before = everything(repo)
    (backup,) = [each.backup for each in connect(repo, name).files if each.backup]
    new = repo.read(path)
    assert "openlore-gov" in new
    assert only_adds(text, new)
    assert "\r" not in text or not re.search("[^\r]\n", new)
    assert repo.read(backup) == text
    assert ".bak" not in repo.sh("git status --short -uall")
    assert connect(repo, name).files == []
    if (name, path, text) in REVERSIBLE:
        (repo.path / backup).unlink()
    disconnect(repo, name)
    after = {path: found for path, found in everything(repo).items() if ".bak" not in path}
    assert after == before


@pytest.mark.parametrize(
    ("name", "path", "text", "error"),
    [
        ("claude", CLAUDES, '{\n"a": 1\n"b": 2}', ":3: invalid JSON"),
        ("claude", CLAUDES, '{\n"hooks": 3}', ":2: hooks must be an object"),
        ("claude", CLAUDES, '{"hooks": {\n"Stop": {}}}', ":2: hooks.Stop must be a list"),
        ("claude", ".mcp.json", "\n[]", ":2: the file must be an object"),
        ("claude", ".mcp.json", "{,}", ":1: invalid JSON"),
        ("claude", ".mcp.json", '{"mcpServers": null}', ":1: mcpServers must be an object"),
        ("claude", ".mcp.json", '{"mcpServers": {\n"openlore": {"url": "x"}}}', ":2: the server"),
        ("claude", ".mcp.json", "{}".encode("utf-16"), ":1: this is not UTF-8"),
        ("claude", "CLAUDE.md", "A\n<!-- BEGIN OPENLORE -->\nMine\n", ":2: this block has no end"),
        ("claude", "CLAUDE.md", f"{BEGIN}\nMine\n\n{BEGIN}\n{END}\n", ":1: this block has no end"),
        ("codex", CODEXES, "\n[mcp_servers.openlore]\nurl = 'x'\n", ":2: the server"),
        ("codex", "AGENTS.md", "A\n\n```\nMine\n", ":3: this code block"),
        ("codex", CODEXES, "a = 1\nb = \n", ":2: invalid TOML"),
        ("codex", CODEXES, "a = 1\n[[mcp_servers]]\n", ":2: mcp_servers must be a table"),
        ("codex", ".codex", "", " is not a folder"),
        ("vibe", VIBES, "mcp_servers = [1]\n", ":1: mcp_servers must be a list of tables"),
        ("opencode", hosts.PLUGIN, "// Mine\n", ":1: openlore-gov did not write this file"),
    ],
)
def test_one_bad_file_leaves_all_alone(repo, name, path, text, error):
    before = everything(repo.write({path: text}))
    with pytest.raises(OpenloreError, match=re.escape(path + error)):
        connect(repo, f"cursor {name}")
    assert everything(repo) == before


def test_a_backup_is_not_restored_over_later_edits(repo):
    connect(repo.write({".vscode/mcp.json": '{"inputs": []}'}), "vscode")
    repo.edit(".vscode/mcp.json", "[]", "[1]")
    disconnect(repo, "vscode")
    assert repo.read(".vscode/mcp.json") == '{"inputs": [1]}'


def test_disconnect_refuses_a_connected_file_that_broke_since(repo):
    connect(repo, "vscode")
    before = everything(repo.edit(".vscode/mcp.json", "{", "{{"))
    with pytest.raises(OpenloreError, match="invalid JSON"):
        disconnect(repo, "vscode")
    assert everything(repo) == before


def test_force_replaces_the_whole_entry_of_another_program(repo):
    repo.write({".mcp.json": {"mcpServers": {"openlore": {"url": "x", "type": "http"}, "a": {}}}})
    connect(repo, "claude", force=True)
    ours = {"command": "openlore-gov", "args": ["mcp", "--agent", "claude-code"]}
    assert json.loads(repo.read(".mcp.json")) == {"mcpServers": {"a": {}, "openlore": ours}}


def test_removing_a_member_keeps_the_indent_of_the_next_on_its_line():
    document = Document('{\n  "a": 1, "b": 2\n}')
    document.remove(("a",))
    assert document.text == '{\n  "b": 2\n}'


def test_disconnect_keeps_what_came_later(repo):
    connect(repo, "opencode claude codex vibe")
    settings = json.loads(repo.read(CLAUDES))
    settings["hooks"]["Stop"][0]["hooks"].append({"command": "say"})
    later = '\n# Mine\n[mcp_servers.a]\ncommand = "a"\n'
    repo.write(
        {
            "opencode.json": {"$schema": "x", **json.loads(repo.read("opencode.json"))},
            CLAUDES: settings,
            CODEXES: repo.read(CODEXES) + '\n[mcp_servers.openlore.env]\nA = "1"\n' + later,
            VIBES: repo.read(VIBES) + '[mcp_servers.env]\nA = "1"\n[[mcp_servers]]\nname = "a"\n',
        }
    )
    disconnect(repo, "opencode claude codex")
    assert json.loads(repo.read(CLAUDES)) == {"hooks": {"Stop": [{"hooks": [{"command": "say"}]}]}}
    assert repo.read(CODEXES).strip() == later.strip()
    assert repo.sh("ls").split() == ["AGENTS.md"]
    disconnect(repo, "vibe")
    assert tomllib.loads(repo.read(VIBES)) == {"mcp_servers": [{"name": "a"}]}
    assert repo.sh("ls") == ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("npx --yes openlore mcp --preset substrate", "openlore-gov mcp --agent vscode"),
        ("npx openlore@2 mcp --minimal", "openlore-gov mcp --minimal --agent vscode"),
        ("/gone/openlore-gov mcp --agent cursor -v", "openlore-gov mcp --agent vscode -v"),
        ("uv run openlore-gov mcp", "uv run openlore-gov mcp --agent vscode"),
    ],
)
def test_an_earlier_entry_is_taken_over(repo, old, new):
    command, *args = old.split()
    entry = {"command": command, "args": args, "env": {"A": "1"}}
    connect(repo.write({".vscode/mcp.json": {"servers": {"openlore": entry}}}), "vscode")
    entry = Document(repo.read(".vscode/mcp.json")).get(("servers", "openlore"))
    assert [entry["command"], *entry["args"], entry["env"]] == [*new.split(), {"A": "1"}]


@pytest.mark.parametrize(
    ("name", "arrange", "holders"),
    [
        ("claude", "", "AGENTS.md CLAUDE.md"),
        ("claude", "echo 'See @AGENTS.md' > CLAUDE.md", "AGENTS.md"),
        ("claude", "ln -s AGENTS.md CLAUDE.md", "AGENTS.md"),
        ("claude", "echo Mine > CLAUDE.md; ln -s CLAUDE.md AGENTS.md", "CLAUDE.md"),
        (
            "claude gemini",
            "echo Mine > CLAUDE.md; ln -s CLAUDE.md GEMINI.md",
            "AGENTS.md CLAUDE.md",
        ),
        ("gemini", "", "AGENTS.md GEMINI.md"),
        ("gemini", """echo '{"context": {"fileName": ["AGENTS.md"]}}' > $G""", "AGENTS.md"),
        ("gemini", """echo '{"context": {"fileName": "TEAM.md"}}' > $G""", "AGENTS.md TEAM.md"),
    ],
)
def test_each_host_sees_the_block_once(repo, name, arrange, holders):
    repo.sh(f"mkdir ~/.gemini; G=~/.gemini/settings.json; {arrange}")
    before = everything(repo)
    connect(repo, name)
    texts = {x.name: x.read_text() for x in sorted(repo.path.glob("*.md")) if not x.is_symlink()}
    blocks = {name: text for name, text in texts.items() if text.count("BEGIN OPENLORE") == 1}
    assert list(blocks) == holders.split()
    assert ["@./AGENTS.md" not in text for text in blocks.values()].count(True) == 1
    disconnect(repo)
    assert everything(repo) == before


def test_a_new_agents_md_does_not_hide_claude_md_from_opencode(repo):
    connect(repo.write({"CLAUDE.md": "Use tabs.\n"}), "opencode claude")
    assert "instructions are in CLAUDE.md" in repo.read("AGENTS.md")


def test_clines_one_entry_belongs_to_the_folder_that_it_serves(repo):
    other = type(repo).create(repo.path.parent / "other")
    connect(repo, "cline")
    assert "connected last" in connect(other, "cline").notes[0]
    disconnect(repo, "cline")
    args = json.loads(repo.read(CLINES))["mcpServers"]["openlore"]["args"]
    assert args == ["mcp", "--agent", "cline", "--watch", str(other.path)]
