import re

import msgspec
import pytest

from openlore_gov.foundation.documents import decode
from openlore_gov.specs import link_edits, rules_file
from openlore_gov.specs.links import LinksFile
from openlore_gov.specs.records import Link
from openlore_gov.specs.rule_matching import Matcher, Rule
from tests.fuzz.mutation import holds, texts

LINKS = [
    "# one\nfiles: [a.py]\nrequirements:\n  R: # two\n    - b.py::f\n    - c.py # three\n"
    "  S: b.py::f\nadvisory: [b.py::f]\nrejected:\n  R: [new.py]\n",
    "requirements: {R: ['c.py', \"b.py::f\"], S: []} # one\n",
    "requirements:\n  R: &a [&b c.py]\n  S: *a\n  T:\n  - *b\n",
]
RULES = [
    "# one\nformat: 1\nrules:\n  - id: a\n    statement: No print. # two\n    paths: [shop]\n"
    "    added: ['print(']\n  # three\n  - id: b\n    statement: >\n      Never push.\n"
    "    commands:\n      - git push\n",
    "rules:\n- {id: a, statement: S, regex: ['a+b'], except: '*.md', tools: [edit]}\n",
]
YAML = [*"[]{},:-?|>'\"!%", "- ", ": ", "&a ", "*a", "  ", "~", "null", "---\n", "...\n", "R: "]
YAML += ["!!str ", "!!null ", "!x ", "<<: ", "%YAML 1.1\n---\n", "? "]
YAML += ["|\n   ", "[]", "{}", "''", "c.py"]
LINK = Link("auth", "R", "c.py", "", False, "links.yaml", 1, "c.py")
NEW = Rule("new", "Use: it", ("shop",), Matcher(added=("x",)))


def plain(text):
    return decode(text.encode(), "file")


def links(text):
    found = LinksFile(plain(text), "links.yaml").references()
    assert msgspec.msgpack.encode(found)
    return {(x.requirement.upper(), x.written.strip()) for x in found if x.requirement}


def rules(text):
    found = rules_file.parse(plain(text), "")
    assert msgspec.msgpack.encode(found)
    return {x.id: msgspec.structs.replace(x, line=0) for x in found}


def comments(text):
    return re.findall(r"(?m)(?:^| )# (one|two|three)$", plain(text))


def readable(read, text):
    try:
        return read(text)
    except Exception as error:
        raise AssertionError(f"{text!a}: {error}") from None


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (
            lambda x: link_edits.add(x, "f", [("linked", "R", "new.py")]),
            lambda x: x | {("R", "new.py")},
        ),
        (
            lambda x: link_edits.add(x, "f", [("linked", "N: n", "*")]),
            lambda x: x | {("N: N", "*")},
        ),
        (lambda x: link_edits.remove(x, LINK), lambda x: x - {("R", "c.py")}),
        (
            lambda x: link_edits.retarget(x, "f", {"c.py": "d.py"}),
            lambda x: {(name, "d.py" if target == "c.py" else target) for name, target in x},
        ),
    ],
    ids=["add", "add a requirement", "remove", "retarget"],
)
def test_an_edit_of_links_is_refused_or_changes_nothing_else(edit, expected):
    def check(text):
        before, after = links(text), edit(text)
        assert readable(links, after) == expected(before), ascii(after)
        assert comments(after) == comments(text), ascii(after)

    holds(check, texts(LINKS, YAML, 40))


@pytest.mark.parametrize("wanted", [{"new": NEW}, {"a": None}])
def test_an_edit_of_rules_is_refused_or_changes_nothing_else(wanted):
    def check(text):
        before, after = rules(text), rules_file.edited(text.encode(), "", wanted).decode()
        assert readable(rules, after) == {k: x for k, x in (before | wanted).items() if x}
        # One at the end of a line may go with its rule.
        kept = comments(text) if "new" in wanted else re.findall(r"(?m)^ *# (one|three)$", text)
        assert set(comments(after)) >= set(kept), ascii(after)

    holds(check, texts(RULES, YAML, 40))
