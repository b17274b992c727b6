import pytest

from openlore_gov.code import source
from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import rules_file
from openlore_gov.specs.rule_matching import Matcher, Rule
from tests.learnings.proposals import act, learn

RULES = ".openlore/rules.yaml"
FILE = """\
    rules:
      - id: log
        statement: Use the logger.
        paths: "*.py"
        except: [cli.py]
        added: print(
      - id: gen
        statement: It is generated.
        paths: [gen]
    """


@pytest.fixture
def ruled(repo):
    repo.write({"app/old.py": "print('a', 1)\nx = 1\n", "gen/api.py": "A = [1]\n"}).commit()
    return repo.write({RULES: FILE}).commit()


@pytest.mark.parametrize(
    ("files", "paths"),
    [
        ({"app/new.py": "x = 1\nprint(x)\n"}, ["app/new.py"]),
        ({"tests/test_a.py": b"\xef\xbb\xbfprint(1)\r\n"}, ["tests/test_a.py"]),
        ({"app/old.py": "print('a', 1)\nprint('a', 1)\n"}, ["app/old.py"]),
        ({"app/old.py": "print('b')\n"}, ["app/old.py"]),
        ({"app/old.py": 'x = 2\nprint(\n    "a",\n    1,\n)\n'}, []),
        ({"cli.py": "print(1)\n", "a.md": "print(1)\n", "b.py": "pprint(1)\n"}, []),
        ({"gen/api.py": "A = [2]\n"}, ["gen/api.py"]),
        ({"gen/api.py": "A = [\n    1,\n]\n"}, []),
        ({"gen/api.py": "A = [1]  # noqa\n"}, ["gen/api.py"]),
        ({RULES: "", "a.py": "print(1)\n"}, ["a.py"]),
    ],
)
def test_the_gate_holds_a_change_to_the_rules_and_never_its_layout(ruled, files, paths):
    assert ruled.write(files).found() == [f"error learning-violation {path}" for path in paths]


def test_a_moved_file_brings_nothing_new(ruled):
    ruled.sh("git mv app lib")
    assert ruled.found() == []


def test_an_approved_rule_stops_a_commit_until_a_person_makes_an_exception(hooked):
    rule = learn(hooked, "Use the logger.", paths=["shop"], added=["print("])
    hooked.sh("git commit -qm Rule && git switch -qc topic")
    hooked.write({"shop/a.py": "x = 1\nprint(x)\n"}).stage()
    said = hooked.sh("git commit -m Print", code=1)
    assert f"shop/a.py:2  error[learning-violation]  this adds text that rule {rule}" in said
    ack = f"openlore ack 'rule#{rule}' --reason 'It is a prompt.'"
    hooked.sh(f"openlore ack --reason All; {ack}", CLAUDECODE="1")
    assert "a rule asks for a person" in hooked.sh("git commit -m Print", code=1)
    hooked.sh(f"{ack} && git commit -qm Print")
    assert f"rule {rule} still holds" in hooked.sh("openlore drift --format markdown")

    hooked.write({"shop/a.py": "print(2)\n"})
    act(hooked, "forget", rule)
    report = hooked.commit().json("openlore drift --base main --head HEAD", code=1)
    assert [each["rule"] for each in report["issues"] if each["rule"]] == [rule]
    assert report["ruleChanges"][0]["message"] == f"Rule {rule} is removed: Use the logger."


NEW = Rule("0012", 'Say "no": #1', ("a/**",), Matcher(added=("- x: [",), regex=(r"\d",)))
ADDED = """\
- id: "0012"
  statement: "Say \\"no\\": #1"
  paths: [a/**]
  added: ["- x: ["]
  regex: ["\\\\d"]
"""


@pytest.mark.parametrize(
    "before",
    [
        "# Ours\nrules:\n- id: a  # First\n  statement: >\n    One.\n  paths: [b]\n# End\n",
        "\ufeffRules:\r\n    -   ID: a\r\n        statement: One.\r\n\r\n"
        "        paths:\r\n        - b\r\n",
        "rules:\n  - {id: a, statement: One., paths: b}\nformat: 1\n",
        "rules:\n  - id: a\n    paths: b\n    statement: |\n      One.\n",
        "rules:\n",
    ],
)
def test_a_rule_is_added_and_removed_with_the_rest_untouched(before):
    added = rules_file.edited(before.encode(), "", {NEW.id: NEW})
    assert rules_file.parse(added.decode("utf-8-sig"), "")[-1].matcher == NEW.matcher
    assert added.count(b"\n") == before.count("\n") + ADDED.count("\n")
    assert rules_file.edited(added, "", {NEW.id: None}) == before.encode()


@pytest.mark.parametrize("before", ["", "# Only this\n", "rules: []\n", "format: 1", "rules: ~\n"])
def test_a_rule_is_added_to_a_file_with_none(before):
    added = rules_file.edited(before.encode(), "", {NEW.id: NEW})
    assert [each.statement for each in rules_file.parse(added.decode(), "")] == [NEW.statement]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("rules:\n- id: a\n  statement: b\n  path: c", "4: unknown key 'path'"),
        ("rules:\n- id: a\n  statement: b", "2: a rule needs a tool kind"),
        ("rules:\n- statement: b\n  paths: c", "2: a rule needs an `id`"),
        ("rules:\n- {id: a, statement: b, regex: '('}", "2: . is not a regular expression"),
        ("rules:\n- {id: a, statement: b, tools: read}", "2: the tools are"),
        ("rules:\n" + "- {id: a, statement: b, paths: c}\n" * 2, "3: there are two rules"),
        ("format: 2", "1: a later format"),
        ("rules: [{id: a, statement: b, paths: c}]", "1: this layout cannot be edited"),
    ],
)
def test_a_faulty_file_is_named_with_its_line_and_left_alone(text, error):
    with pytest.raises(FileError, match=f"rules.yaml:{error}"):
        rules_file.edited(text.encode(), "", {NEW.id: NEW})


def test_a_files_mode_counts_and_deleting_forbidden_text_does_not(ruled):
    ruled.sh("chmod +x gen/api.py && git rm -q app/old.py")
    assert ruled.found() == ["error learning-violation gen/api.py"]


def test_a_file_too_large_to_search_is_reported(ruled, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 1 << 20)
    (finding,) = ruled.write({"big.py": "print(1)\n" * 120_000}).verdict().findings
    assert finding.severity == "info"
    assert finding.message == "this is over 1 MiB, so rule log was not applied"


@pytest.mark.parametrize(
    ("matcher", "problem"),
    [
        (Matcher(added=(" ",)), "a command or added text cannot be empty"),
        (Matcher(tools=("edit",), commands=("ls",)), "an edit has no command"),
        (Matcher(tools=("deploy",), added=("x",)), "only an edit or a commit adds text"),
    ],
)
def test_a_rule_that_can_match_nothing_is_refused(matcher, problem):
    assert matcher.problem(()) == problem


def test_a_rule_needs_a_statement():
    with pytest.raises(FileError, match=r"rules\.yaml:2: a rule needs a `statement`"):
        rules_file.parse("rules:\n  - {id: a, paths: [gen]}\n", "")
