import pytest

from tests.webshop import AUDIT, CART, LOGIN, names


def changes(agent):
    return {x["name"]: x["changeType"] for x in agent("detect_changes")["changedFunctions"]}


def test_a_flipped_flag_in_a_hub_outranks_a_rewritten_leaf(webshop, agent):
    webshop.edit(AUDIT, "True", "False")
    webshop.edit(CART, "    total = 0\n", "    total = 1\n    rows = list(rows)\n    rows.sort()\n")
    webshop.edit(LOGIN, 'record("cookie")', "record(\n        'cookie',\n    )  # Why not.")
    flag, leaf = agent("detect_changes")["changedFunctions"]
    assert (flag["name"], flag["changeType"], leaf["name"]) == ("record", "logic", "cart_sum")
    assert flag["riskScore"] > 2 * leaf["riskScore"]


@pytest.mark.parametrize(
    ("path", "before", "after", "expected"),
    [
        ("a.py", "def f(a):\n    return 'x'\n", "def f(a):\n    return 'y'\n", "config"),
        ("a.py", "def f(a):\n    return a > 5\n", "def f(a):\n    return a > 6\n", "logic"),
        ("a.py", "def f(a):\n    return a\n", "def f(a, b=1):\n    return a\n", "signature"),
        ("a.py", "def f(a):\n    g()\n", "@cache\ndef f(a):\n    g()\n", "logic"),
        ("a.py", "def f(a):\n  if a:\n    g()\n  h()\n", "def f(a):\n  if a:\n    g()\n    h()\n", "logic"),
        ("a.py", "ON = True\ndef f():\n  return ON\ndef g(): ...\n", "ON = False\ndef f():\n  return ON\ndef g(): ...\n", "logic"),
        ("a.py", "def f(a):\n  return 0xff\n", 'def f(\n  a,\n):\n  """Doc."""\n  return (0xFF)\n', None),
        ("a.py", "def f(): ...\ndef g(): ...\n", "def g(): ...\r\ndef f(): ...\r\n", None),
        ("a.ts", "const f = a => { g('x'); }\n", 'const f = (a) => {\n  g("x")\n}\n', None),
        ("a.py", "N = 5\ndef f(a):\n  return a > N\n", "N = 6\ndef f(a):\n  return a > N\n", "logic"),
        ("A.cs", "class A { void f() { if (b) g(); } }", "class A { void f() { if (b) { g(); } } }", None),
        ("a.ts", "const f = a => g(true)\n", "const f = a => g(false)\n", "logic"),
        ("a.go", "package a\nfunc f() bool { return true }\n", "package a\nfunc f() bool { return false }\n", "logic"),
        ("A.cs", "class A { int f() { return 1; } }", "class A\n{\n  // Hm.\n  int f()\n  { return 1; }\n}", None),
        ("A.cs", "class A { bool f() { return true; } }", "class A { bool f() { return false; } }", "logic"),
    ],
)  # fmt: skip
def test_changes_are_classified_by_syntax(repo, agent, path, before, after, expected):
    repo.write({path: before}).commit().write({path: after})
    assert changes(agent) == ({"f": expected} if expected else {})


def test_a_removed_function_shows_its_stale_callers_and_their_tests(webshop, agent):
    webshop.edit(AUDIT, "def record(", "def note(")
    assert agent("detect_changes")["removedFunctions"] == [f"{AUDIT}::record"]
    assert agent("select_tests")["files"] == ["tests/test_login.py"]
    facts_ref = webshop.sh("git rev-parse refs/openlore/graph")
    diff = agent("structural_diff")
    assert len(diff["removed"][0]["staleCallers"]) == diff["summary"]["staleCallers"] == 5
    assert [(x["from"]["name"], x["to"]["name"]) for x in diff["renameCandidates"]] == [
        ("record", "note")
    ]
    assert webshop.sh("git rev-parse refs/openlore/graph") == facts_ref
    assert webshop.json("openlore analyze")["resolved"] == 0
    webshop.commit()
    assert agent("structural_diff", baseRef="HEAD~", headRef="HEAD")["summary"] == diff["summary"]


def test_a_call_through_a_base_class_selects_the_overrides_test(repo, agent):
    repo.write(
        {
            "shapes.py": """\
                class Shape:
                    def area(self): ...
                class Disc(Shape):
                    def area(self): return super().area()
                class Box(Shape):
                    def area(self): ...
                def measure(shape: Shape): return shape.area()
                """,
            "tests/test_a.py": """\
                from shapes import Disc, measure
                def test_measure(): measure(None)
                def test_disc(): Disc().area()
                """,
        }
    )
    assert names(agent("select_tests", changedSymbols=["Box.area"])["selectedTests"], "test") == [
        "test_measure"
    ]


SPREAD = {
    "conf.py": "LIMIT = 3\nclass Settings:\n    safe = True\ndef typed(a: Settings): ...\n",
    "safe.py": "def check(): ...\ndef again(): return check()\n",
    "hub.py": "from conf import LIMIT\nfrom safe import check\ndef hub(a):\n    check()\n    return a > LIMIT\n",
    "web.js": "const app = require('express')();\napp.get('/x', (req, res) => res.send(true));\n",
    "tests/test_hub.py": "from hub import hub\ndef test_hub(): hub(1)\n",
}


@pytest.mark.parametrize(
    ("script", "changed", "tests", "level"),
    [
        ("sed -i s/3/4/ conf.py", ["conf.py"], 1, "low"),
        ("sed -i s/True/False/ conf.py", ["Settings"], 0, "low"),
        ("sed -i 's/from safe/from unsafe/' hub.py", ["hub"], 1, "low"),
        ("sed -i '1i import os' hub.py", [], 1, "none"),
        ("sed -i s/true/false/ web.js", ["web.js"], 0, "low"),
        ("git mv safe.py safer.py", [], 1, "critical"),
        ("git mv safe.py safer.py; sed -i s/safe/safer/ hub.py", ["hub"], 1, "low"),
        ("sed -i 1d safe.py", [], 1, "critical"),
    ],
)
def test_a_change_outside_functions_reaches_what_depends_on_it(
    repo, agent, script, changed, tests, level
):
    repo.write(SPREAD).commit().sh(script)
    assert list(changes(agent)) == changed
    found = agent("blast_radius")
    assert (found["tests"]["count"], found["impact"]["highestRiskLevel"]) == (tests, level)


def test_a_caller_in_the_same_file_is_stale_until_its_call_is_edited(repo, agent):
    repo.write(SPREAD).commit().edit("safe.py", "def check()", "def check(a)")
    assert names(agent("structural_diff")["signatureChanged"][0]["staleCallers"]) == [
        "hub",
        "again",
    ]
    repo.edit("safe.py", "return check()", "return check(1)")
    assert names(agent("structural_diff")["signatureChanged"][0]["staleCallers"]) == ["hub"]


def test_a_late_parameter_is_a_signature_change_and_a_route_leads_to_its_tests(repo, agent):
    parameters = "".join(f"    parameter_number_{n}: int,\n" for n in range(60))
    repo.write(
        {
            "a.py": "from fastapi import FastAPI\napp = FastAPI()\n"
            f"def find(\n{parameters}    last,  # A note.\n): ...\n"
            "@app.get('/books/{n}')\ndef book(n):\n    find(\n        n,\n    )\n"
            "def mended():\n    find(\n        1,\n    )\n",
            "tests/test_a.py": "def read(client):\n    client.get(f'/books/{7}')\n"
            "def test_book(client):\n    read(client)\n",
        }
    ).commit()
    repo.edit("a.py", "A note", "Another note")
    assert agent("structural_diff")["signatureChanged"] == []
    repo.edit("a.py", "last,", "last, more,")
    repo.edit("a.py", "        1,\n", "        1,\n        2,\n")
    (changed,) = agent("structural_diff")["signatureChanged"]
    assert names(changed["staleCallers"]) == ["book"]
    assert "more" in changed["after"]
    find = next(x for x in agent("detect_changes")["changedFunctions"] if x["name"] == "find")
    assert (find["changeType"], find["testedBy"][0]["viaRoute"]) == ("signature", "GET /books/{n}")
    (test,) = agent("select_tests")["selectedTests"]
    assert test["viaPath"] == ["test_book", "read", "book", "find"]
    assert test["viaRoute"] == "GET /books/{n}"


def test_no_answer_implies_that_a_function_with_unseen_uses_has_no_callers(repo, agent):
    repo.write(
        {
            "jobs.py": "def purge(days): ...\ndef report(): ...\ndef unused(): ...\n",
            "run.py": "def run(queue):\n    queue.put('jobs.report')\n",
            "cron.yaml": "task: jobs.purge\n",
        }
    ).commit()
    repo.write({"jobs.py": "def purge(days, tenant): ...\n"})
    diff = agent("structural_diff")
    places = {
        each["name"]: [place["file"] for place in each.get("possibleCallers", ())]
        for each in diff["removed"] + diff["signatureChanged"]
    }
    assert places == {"purge": ["cron.yaml"], "report": ["run.py"], "unused": []}
    possible = agent("blast_radius")["impact"]["possibleCallers"]
    assert [place["file"] for place in possible] == ["run.py", "cron.yaml"]
    assert "may exist" in agent("orient", task="purge")["callPaths"][0]["callersNote"]
    repo.commit()
    assert "not seen" in agent("structural_diff", baseRef="HEAD~", headRef="HEAD")["note"]


def test_new_optional_parameters_leave_no_caller_stale(repo, agent):
    is_stale = {
        "a, b=(1, 2), *, c: str = ','": False,
        "a, *rest, **options": False,
        "a, b": True,
        "a, *, b, c=1": True,
        "b=1, a=2": True,
        "a, b: Annotated[int, Field(gt=0)]": True,
    }
    calls = "".join(f"def use{n}():\n    f{n}(1)\n" for n in range(len(is_stale)))
    script = "function use() { g(1); h(1) }\n"
    repo.write({"a.py": "".join(f"def f{n}(a): ...\n" for n in range(len(is_stale))) + calls})
    repo.write({"a.ts": "function g(a) {}\nfunction h(a) {}\n" + script}).commit()
    repo.write({"a.py": "".join(f"def f{n}({x}): ...\n" for n, x in enumerate(is_stale)) + calls})
    repo.write({"a.ts": "function g(a, b?: T) {}\nfunction h(a, b: () => T) {}\n" + script})
    changed = agent("structural_diff")["signatureChanged"]
    expected = {f"f{n}": stale for n, stale in enumerate(is_stale.values())}
    assert {x["name"]: bool(x["staleCallers"]) for x in changed} == expected | {
        "g": False,
        "h": True,
    }


def test_a_link_to_a_function_is_no_hint_of_a_use(repo, agent):
    records = ("openspec/links/jobs.yaml", ".openlore/links/a/b.yaml", "adr/openlore/0001-a.yaml")
    repo.write(dict.fromkeys(records, "files: [jobs.py::_purge]\n"))
    repo.write({"jobs.py": "def _purge(): ...\n"}).commit()
    assert agent("verify_claim", kind="dead", subject="_purge")["verdict"] == "confirmed"


def test_a_sole_implementation_hides_the_stubs_of_its_name(repo, agent):
    stub = "from typing import Protocol\nclass Port(Protocol):\n    def send(self): ...\n"
    repo.write({"a.py": stub, "b.py": "class Mail:\n    def send(self):\n        return 1\n"})
    assert "return 1" in str(agent("get_minimal_context", functionName="send"))
