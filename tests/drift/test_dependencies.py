import re

import pytest

from openlore_gov.code import languages
from openlore_gov.code.references import References
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.check import Selection, check
from openlore_gov.gates.commit import judge_commit
from openlore_gov.interfaces.reports import Options, markdown
from tests.repo import spec

SPEC = "openspec/specs/shop/spec.md"

GO_MOD = {"go.mod": "module shop\n"}
CARGO = {"Cargo.toml": '[package]\nname = "shop"\n'}

# In each, the linked symbol depends on the 5 and not on the 1, both in the last file.
PROGRAMS = {
    "python helper": ("a.py::f", {
        "a.py": "from limits import over\ndef f(n):\n    return over(n)\n",
        "limits.py": "MAX = 5\nOTHER = 1\ndef over(n):\n    return n >= MAX\n",
    }),
    "python package that re-exports": ("shop/a.py::f", {
        "shop/a.py": "from shop import rules\ndef f(n):\n    return n > rules.LIMIT\n",
        "shop/rules/__init__.py": "from .limits import MAX as LIMIT, OTHER\n",
        "shop/rules/limits.py": "MAX = 5\nOTHER = 1\n",
    }),
    "python constant that is another name": ("a.py::f", {
        "a.py": "from b import LIMIT\ndef f(n):\n    return n > LIMIT\n",
        "b.py": "import limits\nLIMIT = limits.MAX  # The same.\n",
        "limits.py": "MAX = 5\nOTHER = 1\n",
    }),
    "python attribute that is never declared": ("a.py::f", {
        "a.py": "from s import settings\ndef f(n):\n    return n > settings().limit\n",
        "s.py": "class S:\n    def __init__(self):\n        self.limit = 5\n"
                "def settings() -> S:\n    return S()\nOTHER = 1\n",
    }),
    "python condition around a function": ("a.py::f", {
        "a.py": "from b import g\ndef f():\n    return g()\n",
        "b.py": "LEVEL = 5\nOTHER = 1\nif LEVEL:\n    def g():\n        return 0\n",
    }),
    "python helper of a linked test": ("tests/test_a.py::test_f", {
        "tests/test_a.py": "from tests.given import most\ndef test_f():\n    assert most()\n",
        "tests/given.py": "from limits import MAX\ndef most():\n    return MAX\n",
        "limits.py": "MAX = 5\nOTHER = 1\n",
    }),
    "typescript export under another name": ("a.ts::f", {
        "a.ts": "import { LIMIT } from './limits'\nexport function f(n) { return n > LIMIT }\n",
        "limits.ts": "const MAX = 5\nconst OTHER = 1\nexport { MAX as LIMIT, OTHER }\n",
    }),
    "typescript default export, passed on": ("a.ts::f", {
        "a.ts": "import { check } from './b'\nexport function f(n) { return check(n) }\n",
        "b.ts": "export { default as check } from './too-many'\n",
        "too-many/index.ts": "export default function over(n) { return n > 5 }\nconst OTHER = 1\n",
    }),
    "javascript default export with no name": ("a.js::f", {
        "a.js": "import rules from './limits'\nexport function f(n) { return n > rules.max }\n",
        "limits.js": "export const OTHER = 1\nexport default { max: 5 }\n",
    }),
    "c++ default argument in a header": ("a.cc::f", {
        "a.cc": '#include "a.h"\nint f(int n) { return n; }\n',
        "a.h": "int f(int n = 5);\nint g(int n = 1);\n",
    }),
    "ruby operator": ("a.rb::f", {
        "a.rb": "require_relative 'limits'\ndef f(n)\n  Limits.new[n]\nend\n",
        "limits.rb": "class Limits\n  def [](n)\n    n > 5\n  end\nend\nOTHER = 1\n",
    }),
    "commonjs module that is a function": ("a.js::f", {
        "a.js": "const check = require('./rules')\nfunction f(n) { return check(n) }\n",
        "rules.js": "function over(n) { return n > 5 }\nconst OTHER = 1\nmodule.exports = over\n",
    }),
    "python star import": ("a.py::f", {
        "a.py": "from limits import *\ndef f(n):\n    return n > MAX\n",
        "limits.py": "MAX = 5\nOTHER = 1\n",
    }),
    "python import in the function": ("a.py::f", {
        "a.py": "def f(n):\n    from limits import MAX\n    return n > MAX\n",
        "limits.py": "MAX = 5\nOTHER = 1\n",
    }),
    "python through two files": ("a.py::f", {
        "a.py": "import b\ndef f(n):\n    return g(n)\ndef g(n):\n    return b.over(n)\n",
        "b.py": "from limits import MAX\ndef over(n):\n    return n >= MAX\n",
        "limits.py": "MAX = 5\nOTHER = 1\n",
    }),
    "python method of a member": ("a.py::G.f", {
        "a.py": "from p import P\nclass G:\n    def __init__(self):\n        self.p = P()\n"
                "    def f(self, n):\n        return self.p.ok(n)\n",
        "p.py": "class P:\n    def ok(self, n):\n        return n < 5\n"
                "    def other(self):\n        return 1\n",
    }),
    "python inherited method": ("a.py::G.f", {
        "a.py": "from p import P\nclass G(P):\n    def f(self, n):\n        return self.ok(n)\n",
        "p.py": "class P:\n    def ok(self, n):\n        return n < 5\n"
                "    def other(self):\n        return 1\n",
    }),
    "python field of a result": ("a.py::f", {
        "a.py": "from s import settings\ndef f(n):\n    return n > settings().limit\n",
        "s.py": "class S:\n    limit: int = 5\n    other: int = 1\n"
                "def settings() -> S:\n    return S()\n",
    }),
    "python field of a local": ("a.py::f", {
        "a.py": "from s import settings\ndef f(n):\n    s = settings()\n    return n > s.limit\n",
        "s.py": "class S:\n    limit: int = 5\n    other: int = 1\n"
                "def settings() -> S:\n    return S()\n",
    }),
    "python state of an object": ("a.py::f", {
        "a.py": "from p import policy\ndef f(n):\n    return policy.ok(n)\n",
        "p.py": "class P:\n    def __init__(self):\n        self.most = 5\n        self.other = 1\n"
                "    def ok(self, n):\n        return n < self.most\npolicy = P()\n",
    }),
    "python model": ("a.py::f", {
        "a.py": "from m import Login\ndef f(body: Login):\n    return save(body)\n",
        "m.py": "class Login(Model):\n    password: str = Field(min_length= 5)\nOTHER = 1\n",
    }),
    "go tag": ("a.go::F", GO_MOD | {
        "a.go": "package a\nfunc F(c *C) error { var r Req; return c.Bind(&r) }\n",
        "req.go": 'package a\ntype Req struct {\n Pw string `binding:"min= 5"`\n}\nvar X = 1\n',
    }),
    "python whole file": ("a.py", {
        "a.py": "from limits import MAX\ndef f(n):\n    return n > MAX\n",
        "limits.py": "MAX = 5\nOTHER = 1\n",
    }),
    "typescript barrel": ("a.ts::f", {
        "a.ts": "import { MAX } from './index.js';\n"
                "export function f(n: number) { return n >= MAX; }\n",
        "index.ts": "export * from './limits.js';\n",
        "limits.ts": "export const MAX = 5;\nexport const OTHER = 1;\n",
    }),
    "typescript default export": ("a.ts::f", {
        "a.ts": "import rules from './limits';\nexport const f = (n: number) => n >= rules.max;\n",
        "limits.ts": "const LIMITS = { max: 5 };\nexport const OTHER = 1;\n"
                     "export default LIMITS;\n",
    }),
    "typescript namespace import": ("a.ts::C.f", {
        "a.ts": "import * as l from './limits';\nexport class C { f(n) { return l.over(n) } }\n",
        "limits.ts": "const MAX = 5;\nconst OTHER = 1;\n"
                     "export function over(n) { return n > MAX }\n",
    }),
    "commonjs": ("a.js::f", {
        "a.js": "const { MAX } = require('./limits');\nfunction f(n) { return n >= MAX; }\n",
        "limits.js": "const MAX = 5;\nconst OTHER = 1;\nmodule.exports = { MAX, OTHER };\n",
    }),
    "go same package": ("a.go::F", GO_MOD | {
        "a.go": "package a\nfunc F(n int) bool { return n >= Max }\n",
        "limits.go": "package a\nconst Max = 5\nconst Other = 1\n",
    }),
    "go other package": ("web/a.go::F", GO_MOD | {
        "web/a.go": 'package web\nimport "shop/rules"\n'
                    "func F(p *rules.P, n int) bool { return p.Over(n) }\n",
        "rules/p.go": "package rules\ntype P struct{}\n",
        "rules/over.go": "package rules\nconst max = 5\nconst other = 1\n"
                         "func (p *P) Over(n int) bool { return n > max }\n",
    }),
    "java": ("src/shop/web/A.java::A.f", {
        "src/shop/web/A.java": "package shop.web;\nimport shop.rules.Limits;\n"
                               "class A { boolean f(int n) { return n > Limits.MAX; } }\n",
        "src/shop/rules/Limits.java": "package shop.rules;\npublic class Limits {\n"
            "  public static final int MAX = 5;\n  public static final int OTHER = 1;\n}\n",
    }),
    "java static import": ("src/shop/web/A.java::A.f", {
        "src/shop/web/A.java": "package shop.web;\nimport static shop.rules.Limits.MAX;\n"
                               "class A { boolean f(int n) { return n > MAX; } }\n",
        "src/shop/rules/Limits.java": "package shop.rules;\npublic class Limits {\n"
            "  public static final int MAX = 5;\n  public static final int OTHER = 1;\n}\n",
    }),
    "rust use": ("src/a.rs::f", CARGO | {
        "src/lib.rs": "mod a;\nmod limits;\n",
        "src/a.rs": "use crate::limits::MAX;\npub fn f(n: u8) -> bool { n > MAX }\n",
        "src/limits.rs": "pub const MAX: u8 = 5;\npub const OTHER: u8 = 1;\n",
    }),
    "rust path": ("src/a.rs::f", CARGO | {
        "src/lib.rs": "mod a;\nmod limits;\n",
        "src/a.rs": "pub fn f(n: u8) -> bool { n > crate::limits::MAX }\n",
        "src/limits.rs": "pub const MAX: u8 = 5;\npub const OTHER: u8 = 1;\n",
    }),
    "rust method": ("src/a.rs::f", CARGO | {
        "src/lib.rs": "mod a;\nmod rules;\n",
        "src/a.rs": "use crate::rules::P;\npub fn f(p: &P, n: u8) -> bool { p.over(n) }\n",
        "src/rules/mod.rs": "pub struct P;\nimpl P {\n"
            "  pub fn over(&self, n: u8) -> bool { n > 5 }\n  pub fn other() -> u8 { 1 }\n}\n",
    }),
    "ruby": ("app/a.rb::A.f", {
        "app/a.rb": "class A\n  def f(n)\n    n > RateLimits::MAX\n  end\nend\n",
        "lib/rate_limits.rb": "module RateLimits\n  MAX = 5\n  OTHER = 1\nend\n",
    }),
    "ruby class method": ("app/a.rb::A.f", {
        "app/a.rb": "class A\n  def f(n)\n    Limits.over?(n)\n  end\nend\n",
        "lib/limits.rb": "class Limits\n  MAX = 5\n  OTHER = 1\n"
                         "  def self.over?(n)\n    n > MAX\n  end\nend\n",
    }),
    "c macro": ("src/a.c::f", {
        "src/a.c": '#include "../include/rules.h"\nint f(int n) { return n > MAX; }\n',
        "include/rules.h": "#define MAX 5\n#define OTHER 1\n",
    }),
    "c function": ("a.c::f", {
        "a.c": '#include "rules.h"\nint f(int n) { return over(n); }\n',
        "rules.h": "int over(int n);\n",
        "rules.c": "int over(int n) { return n > 5; }\nint other(void) { return 1; }\n",
    }),
    "c++": ("a.cpp::f", {
        "a.cpp": '#include "rules.hpp"\nbool f(int n) { return n > shop::kMax; }\n',
        "rules.hpp": "namespace shop {\nconstexpr int kMax = 5;\nconstexpr int kOther = 1;\n}\n",
    }),
    "c macro that names another": ("src/a.c::f", {
        "src/a.c": "#include <shop/all.h>\nint f(int n) { return OVER(n); }\n",
        "include/shop/all.h": '#include "rules.h"\n#define OVER(n) ((n) > MAX)\n',
        "include/shop/rules.h": "#define MAX 5\n#define OTHER 1\n",
    }),
    "c++ scoped enum": ("a.cpp::f", {
        "a.cpp": '#include "rules.hpp"\nbool f(Role r) { return r >= Role::Admin; }\n',
        "rules.hpp": "enum class Role { User, Admin = 5 };\nenum class Other { A = 1 };\n",
    }),
    "c enumerator": ("a.c::f", {
        "a.c": '#include "rules.h"\nint f(int n) { return n > MAX; }\n',
        "rules.h": "enum { MAX = 5 };\nenum { OTHER = 1 };\n",
    }),
    "c#": ("Web/A.cs::A.F", {
        "Web/A.cs": "using Shop.Rules;\nnamespace Shop.Web;\n"
                    "class A { bool F(int n) => Limits.Over(n); }\n",
        "Rules/Limits.cs": "namespace Shop.Rules;\npublic static class Limits {\n"
            "  const int Max = 5;\n  const int Other = 1;\n"
            "  public static bool Over(int n) => n > Max;\n}\n",
    }),
    "c# partial class": ("A.cs::A.F", {
        "A.cs": "partial class A { bool F(int n) => n > Max; }\n",
        "A.Limits.cs": "partial class A {\n  const int Max = 5;\n  const int Other = 1;\n}\n",
    }),
    "kotlin": ("shop/web/A.kt::f", {
        "shop/web/A.kt": "package shop.web\nimport shop.rules.MAX\nfun f(n: Int) = n > MAX\n",
        "shop/rules/Rules.kt": "package shop.rules\nconst val MAX = 5\nconst val OTHER = 1\n",
    }),
    "kotlin companion": ("A.kt::f", {
        "A.kt": "fun f(n: Int) = n > Limits.MAX\n",
        "Limits.kt": "class Limits {\n  companion object {\n"
                     "    const val MAX = 5\n    const val OTHER = 1\n  }\n}\n",
    }),
    "php class constant": ("src/Web/A.php::A.f", {
        "src/Web/A.php": "<?php\nnamespace App\\Web;\nuse App\\Rules\\Limits;\n"
                         "class A { function f($n) { return $n > Limits::MAX; } }\n",
        "src/Rules/Limits.php": "<?php\nnamespace App\\Rules;\n"
                                "class Limits {\n  const MAX = 5;\n  const OTHER = 1;\n}\n",
    }),
    "php constant": ("a.php::f", {
        "a.php": "<?php\nrequire 'rules.php';\nfunction f($n) { return $n > MAX; }\n",
        "rules.php": "<?php\nconst MAX = 5;\nconst OTHER = 1;\n",
    }),
    "vue": ("A.vue", {
        "A.vue": "<script setup>\nimport { MAX } from './limits'\nlet x = n > MAX\n</script>\n",
        "limits.ts": "export const MAX = 5;\nexport const OTHER = 1;\n",
    }),
    "swift": ("A.swift::f", {
        "A.swift": "func f(n: Int) -> Bool { return n > Limits.max }\n",
        "Limits.swift": "enum Limits {\n  static let max = 5\n  static let other = 1\n}\n",
    }),
}  # fmt: skip


def linked(repo, files, **targets):
    """Commit files, and a requirement for each target."""
    links = "".join(f"  {name}: ['{target}']\n" for name, target in targets.items())
    statements = {name: f"The shop SHALL keep promise {name}." for name in targets}
    specs = {
        "openspec/specs/shop/spec.md": spec(**statements),
        "openspec/links/shop.yaml": f"requirements:\n{links}",
    }
    return repo.write(files | specs).commit()


def blocked(repo):
    return [finding.requirement for finding in repo.verdict().blocking]


@pytest.mark.parametrize("name", PROGRAMS)
def test_what_linked_code_uses_in_another_file_blocks_and_its_neighbour_does_not(
    repo, monkeypatch, name
):
    # As in a large repository, where only some files are searched for a namespace's members.
    monkeypatch.setattr("openlore_gov.drift.symbol_uses.SMALL_REPOSITORY", 0)
    target, files = PROGRAMS[name]
    *_, last = files
    linked(repo, files, Promise=target)
    # The first gate searches, and later ones use the graph.
    searched = repo.edit(last, " 1", " 2").edit(last, " 5", " 500").verdict()
    assert [finding.requirement for finding in searched.blocking] == ["Promise"]
    assert repo.verdict().findings == searched.findings
    assert blocked(repo.edit(last, " 500", " 5")) == []


LOCKOUT = {
    "login.py": "from limits import over\n\ndef lock_out(n):\n    return over(n)\n",
    "limits.py": "MAX = 5\n\ndef over(n):\n    n = abs(n)\n    return n >= MAX\n",
}
SHARED = LOCKOUT | {"pay.py": "import limits\n\ndef pay(n):\n    return n < limits.MAX\n"}


@pytest.fixture
def without_search(monkeypatch):
    """Even the first gate builds the graph."""
    monkeypatch.setattr("openlore_gov.drift.name_search.MAX_FILES", 0)


@pytest.fixture
def lockout(repo):
    return linked(repo, LOCKOUT, Lockout="login.py::lock_out")


@pytest.fixture
def shared(repo):
    return linked(repo, SHARED, Lockout="login.py::lock_out", Pay="pay.py::pay")


def test_in_a_small_repository_any_file_may_add_to_a_namespace(repo):
    files = {
        "app/A.swift": "func f(n: Int) -> Bool { return n > most }\n",
        "lib/Constants.swift": "let most = 5\n",
    }
    linked(repo, files, Promise="app/A.swift::f")
    assert blocked(repo.edit("lib/Constants.swift", "5", "6")) == ["Promise"]


def test_a_finding_shows_the_path(lockout):
    (gap,) = lockout.edit("limits.py", "5", "500").verdict().findings
    assert gap.message.startswith("lock_out depends on limits.MAX through over. That changed, but")
    assert (gap.cause, gap.linked) == ("limits.py::MAX", "login.py::lock_out")
    assert (gap.place, gap.diff) == (("limits.py", 1), ("-MAX = 5", "+MAX = 500"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (">=", ">", ["warning gap Lockout over"]),
        ("    n = abs(n)\n", "", ["warning gap Lockout over"]),
        ("    return", "    audit(n)\n    return", ["info gap Lockout over"]),
        ("n = abs(n)", "a(n)\n    n = b(n)", ["info gap Lockout over"]),
        ("MAX = 5", "MAX = (5)  # Five.", []),
        ("MAX = 5", "MAX = 5\nMIN = 0", []),
    ],
)
def test_a_small_alteration_blocks_and_other_edits_inform(lockout, old, new, expected):
    assert lockout.edit("limits.py", old, new).found() == expected


@pytest.mark.parametrize(("lines", "severity"), [(3, "warning"), (4, "info")])
def test_an_edit_of_over_three_lines_only_informs(repo, lines, severity):
    limits = "def over(n):\n" + "".join(f"    check(n, {at})\n" for at in range(4))
    linked(repo, LOCKOUT | {"limits.py": limits}, Lockout="login.py::lock_out")
    repo.write({"limits.py": limits.replace("check", "skip", lines)})
    assert repo.found() == [f"{severity} gap Lockout over"]


def test_a_dependency_with_a_link_of_its_own_blocks_for_that_link_alone(repo):
    linked(repo, LOCKOUT, Lockout="login.py::lock_out", Limit="limits.py::over")
    found = repo.edit("limits.py", "5", "6").found()
    assert found == ["warning gap Limit over", "info gap Lockout MAX"]


def test_a_type_that_runs_nothing_is_no_dependency(repo):
    files = {
        "a.ts": "import type { Cart } from './types';\nexport function f(c: Cart) { return c.n }\n",
        "types.ts": "export interface Cart { n: number }\n",
    }
    linked(repo, files, Promise="a.ts::f")
    assert repo.edit("types.ts", "n: number", "readonly n: number").found() == []


def test_a_release_number_only_informs(repo):
    files = {"a.py": "import v\ndef f():\n    return v.__version__\n", "v.py": "__version__ = '1'"}
    linked(repo, files, Promise="a.py::f")
    assert repo.edit("v.py", "1", "2").found() == ["info gap Promise __version__"]


@pytest.mark.parametrize(("changed", "expected"), [(3, ["Promise"]), (4, [])])
def test_dependencies_are_followed_for_three_steps(repo, changed, expected):
    files = {
        f"m{n}.py": f"import m{n + 1}\ndef f():\n    return m{n + 1}.f() + 9\n" for n in range(5)
    }
    linked(repo, files, Promise="m0.py::f")
    assert blocked(repo.edit(f"m{changed}.py", "9", "8")) == expected


def test_an_edit_of_the_requirement_clears_it(lockout):
    lockout.edit("limits.py", "5", "6").edit(SPEC, "keep promise", "really keep promise")
    assert lockout.found() == []


def test_a_stated_value_in_a_dependency_is_a_contradiction(lockout):
    lockout.edit(SPEC, "keep promise Lockout", "lock out at a max of 5 failures").commit()
    assert lockout.edit("limits.py", "5", "6").found() == ["error contradiction Lockout MAX"]


@pytest.mark.parametrize(
    "files",
    [
        {"login.py": LOCKOUT["login.py"].replace("limits", "other")},
        {"limits.py": "from other import over\n"},
        {"limits.py": "import other\n\ndef over(n):\n    return n > other.MAX\n"},
        {"limits/__init__.py": "from other import *\n"},
    ],
)
@pytest.mark.usefixtures("without_search")
def test_the_graph_that_is_carried_forward_follows_each_commit(lockout, files):
    lockout.write({"other.py": "MAX = 7\n\ndef over(n):\n    return n > MAX\n"}).commit()
    assert lockout.edit("other.py", "7", "8").found() == []
    lockout.write(files).commit()
    assert lockout.edit("other.py", "8", "9").found() == ["warning gap Lockout MAX"]


@pytest.mark.usefixtures("without_search")
def test_a_new_file_in_a_package_is_found_by_the_graph_that_is_carried_forward(repo):
    files = {"a.go": "package a\nfunc F() int { return Max }\n", "b.go": "package a\nvar B = 1\n"}
    linked(repo, files, Promise="a.go::F")
    assert repo.edit("b.go", "1", "2").found() == []
    repo.write({"c.go": "package a\nconst Max = 5\n"}).commit()
    assert repo.edit("c.go", "5", "6").found() == ["warning gap Promise Max"]


@pytest.fixture
def resolved(monkeypatch):
    """The files whose symbols were resolved."""
    paths, resolve = set(), References.of

    def record(self, file, symbol):
        paths.add(file.path)
        return resolve(self, file, symbol)

    monkeypatch.setattr(References, "of", record)
    return paths


@pytest.mark.usefixtures("without_search")
def test_a_commit_resolves_only_the_files_that_it_may_have_altered(shared, resolved):
    shared.edit("pay.py", "n <", "n <=").found()
    shared.commit().edit("limits.py", "5", "6")
    resolved.clear()
    assert len(shared.found()) == 2
    assert resolved == {"pay.py"}


def test_the_first_gate_resolves_only_what_may_lead_to_the_change(shared, resolved):
    assert blocked(shared.edit("limits.py", "abs(n)", "int(n)")) == ["Lockout"]
    assert resolved == {"login.py"}


def test_prose_gives_a_symbol_no_other_name(repo, resolved):
    prose = "def pay(n):\n    # Use over as a hint, and treat over as cap\n    return n\n"
    files = LOCKOUT | {"notes.py": prose, "pay.py": "def pay(a, cap):\n    return a < cap\n"}
    linked(repo, files, Lockout="login.py::lock_out", Pay="pay.py::pay")
    assert blocked(repo.edit("limits.py", "abs(n)", "int(n)")) == ["Lockout"]
    assert resolved == {"login.py"}


def test_a_search_that_grows_too_wide_gives_way_to_the_graph(shared, resolved, monkeypatch):
    monkeypatch.setattr("openlore_gov.drift.dependency_search._MAX_VISITS", 0)
    assert blocked(shared.edit("limits.py", "abs(n)", "int(n)")) == ["Lockout"]
    assert "pay.py" in resolved


def test_a_function_that_is_passed_as_a_value_is_reached_through_the_code_that_names_it(repo):
    files = LOCKOUT | {
        "login.py": "from pick import rule\n\ndef lock_out(n):\n    return rule()(n)\n",
        "pick.py": "from limits import over\n\ndef rule():\n    return over\n",
    }
    linked(repo, files, Lockout="login.py::lock_out").edit("limits.py", "abs(n)", "int(n)")
    (searched,) = repo.verdict().blocking
    assert "depends on limits.over through rule" in searched.message
    assert list(repo.verdict().blocking) == [searched]


def test_a_rough_look_resolves_nothing_until_an_edit_may_block(lockout, resolved):
    def roughly():
        with Workspace(str(lockout.path)) as workspace:
            return check(workspace, Selection(), Scope(is_rough=True, ranks=False)).findings

    lockout.edit("limits.py", "    n = abs(n)\n", "    n = abs(n)\n    n += 1\n")
    assert not roughly()
    assert resolved == set()
    (gap,) = lockout.edit("limits.py", "5", "500").verdict().blocking
    assert list(roughly()) == [gap]


@pytest.mark.usefixtures("without_search")
def test_a_change_resolves_nothing_in_another_language(repo, resolved):
    target, files = PROGRAMS["commonjs"]
    linked(repo, LOCKOUT | files, Lockout="login.py::lock_out", Promise=target)
    assert blocked(repo.edit("limits.js", "5", "6")) == ["Promise"]
    assert resolved == {"a.js", "limits.js"}
    assert sorted(blocked(repo.edit("limits.py", "5", "6"))) == ["Lockout", "Promise"]


def test_languages_are_in_one_group_if_they_share_names():
    groups = {
        (languages.group_of(path), languages.load_facts(dialect).family or dialect.facts)
        for path in (f"a{row.files.split()[0]}" for row in languages._LANGUAGES)
        if (dialect := languages.graph_dialect_of(path))
    }
    assert all(len(set(names)) == len(groups) for names in zip(*groups, strict=True))


def test_a_shared_helper_is_shown_once_and_listed_for_each_requirement(shared):
    shared.edit("limits.py", "5", "6").stage()
    report = shared.sh("openlore drift --staged", code=1)
    assert report.count("+ MAX = 6") == report.count("openlore ack") == 1
    assert "shop › Pay (pay.py::pay)" in report
    assert "1 warning to resolve" in report
    comment = markdown.render(shared.verdict(staged=True), Options())
    assert comment.count("+ MAX = 6") == 1
    assert "Pay" in comment
    issues = shared.json("openlore drift --staged", code=1)["issues"]
    assert [each["requirement"] for each in issues] == ["Lockout", "Pay"]
    assert {(x["cause"], x["handle"]) for x in issues} == {("limits.py::MAX", issues[0]["handle"])}


def test_one_acknowledgement_answers_for_all_that_share_a_helper(shared):
    shared.edit("limits.py", "5", "6").stage()
    handle = shared.verdict(staged=True).findings[0].handle
    said = shared.sh(f"openlore ack {handle} --reason 'No number is promised.'")
    assert "shop › Lockout and 1 more" in said
    assert len(shared.sh("git ls-files openspec/acks").split()) == 1
    assert shared.found() == []
    assert shared.commit().verdict(debt=True).findings == ()
    assert len(shared.edit("limits.py", "6", "7").found()) == 2


def test_a_shared_acknowledgement_is_pruned_once_no_requirement_needs_it(shared):
    shared.edit("limits.py", "5", "6").stage().sh("openlore ack --reason 'It holds.'")
    shared.commit()
    for name, files_left in (("Lockout", 1), ("Pay", 0)):
        shared.edit(SPEC, f"keep promise {name}", f"never break {name}").commit()
        shared.sh("openlore ack --prune")
        assert len(shared.sh("git ls-files openspec/acks").split()) == files_left


@pytest.mark.parametrize(
    ("steps", "passes"),
    [
        (["add", "alter and acknowledge"], True),
        (["alter and acknowledge", "add"], True),
        (["alter and acknowledge", "alter"], False),
    ],
)
def test_a_range_passes_if_each_of_its_commits_did(lockout, steps, passes):
    lockout.sh("git switch -qc work")
    for step in steps:
        if step == "add":
            lockout.edit("limits.py", "    n = abs", "    audit(n)\n    n = abs")
        else:
            lockout.edit("limits.py", ">= MAX", ">= MAX + 1")
        if step == "alter and acknowledge":
            lockout.stage().sh("openlore ack --reason 'It holds.'")
        lockout.commit()
    lockout.sh("openlore drift --base main --head HEAD", code=0 if passes else 1)


def test_an_older_change_to_a_dependency_only_informs(lockout):
    verdict = lockout.edit("limits.py", "5", "6").commit().verdict(debt=True)
    assert [each.cause for each in verdict.findings] == ["limits.py::MAX"]
    assert verdict.blocking == []


def test_a_merge_does_not_report_what_the_other_branch_did(lockout):
    lockout.sh("git switch -qc other")
    lockout.edit("limits.py", "5", "6").commit().sh("git switch -q -")
    lockout.write({"notes.py": "x = 1\n"}).commit().sh("git merge -q --no-commit other")
    with Workspace(str(lockout.path)) as workspace:
        assert judge_commit(workspace, Scope(ranks=False)).findings == ()


def test_a_replay_blames_the_link_that_leads_to_the_dependency(lockout):
    lockout.edit("limits.py", "5", "6").commit()
    assert "login.py::lock_out" in lockout.sh("openlore drift --replay 1")


@pytest.mark.parametrize(("old", "new"), [("size", "amount"), ("_size_of", "_magnitude")])
def test_a_harmless_edit_of_a_dependency_passes(repo, old, new):
    limits = "def _size_of(n):\n    return abs(n)\n\ndef over(n):\n    size = _size_of(n)\n"
    limits += "    return size >= 5\n"
    linked(repo, LOCKOUT | {"limits.py": limits}, Lockout="login.py::lock_out")
    assert blocked(repo.write({"limits.py": re.sub(rf"\b{old}\b", new, limits)})) == []


PYTHON_BASE = "class B:\n    def __init__(self):\n        self.limit = 5\n        self.other = 1\n"
PYTHON_CHILD = "from b import B\nclass A(B):\n    def f(self, n):\n        return n > self.limit\n"
# In each, `A.f` depends on the 5 and not on the 1, both in the last file.
BASES = {
    "python": {"a.py": PYTHON_CHILD, "b.py": PYTHON_BASE},
    "python call of the base": {
        "a.py": f"{PYTHON_CHILD}    def __init__(self):\n        super().__init__()\n",
        "b.py": PYTHON_BASE,
    },
    "python inherited reader": {
        "a.py": PYTHON_CHILD.replace("limit", "most()"),
        "b.py": f"{PYTHON_BASE}    def most(self):\n        return self.limit\n",
    },
    "python derived field": {
        "a.py": PYTHON_CHILD.replace("limit", "most"),
        "b.py": f"{PYTHON_BASE}        self.most = self.limit * 2\n",
    },
    "python method that sets up": {
        "a.py": PYTHON_CHILD,
        "b.py": PYTHON_BASE.replace("(self):", "(self):\n        self.up()\n    def up(self):"),
    },
    "python constants": {
        "a.py": PYTHON_CHILD,
        "b.py": "MAX = 5\nMIN = 1\n" + PYTHON_BASE.replace("5", "MAX").replace("1", "MIN"),
    },
    "python class attributes": {
        "a.py": PYTHON_CHILD,
        "b.py": "class B:\n    limit = 5\n    other = 1\n",
    },
    "python attribute for a framework": {
        "a.py": PYTHON_CHILD,
        "b.py": "class B(View):\n    permission_classes = [level( 5)]\n    other = 1\n",
    },
    "python decorator": {
        "a.py": PYTHON_CHILD.replace("class A(B)", "@B()\nclass A"),
        "b.py": "OTHER = 1\nclass B:\n    def __init__(self):\n        self.most = 5\n",
    },
    "ruby": {
        "a.rb": "require_relative 'b'\nclass A < B\n  def f(n)\n    n > @limit\n  end\nend\n",
        "b.rb": "class B\n  def initialize\n    @limit = 5\n    @other = 1\n  end\nend\n",
    },
    "typescript": {
        "a.ts": "import { B } from './b';\nclass A extends B { f(n) { return n > this.limit } }\n",
        "b.ts": "export class B { constructor() {\n this.limit = 5;\n this.other = 1;\n} }\n",
    },
    "java": {
        "A.java": "class A extends B { boolean f(int n) { return n > limit; } }\n",
        "B.java": "class B {\n int limit;\n int other;\n B() {\n limit = 5;\n other = 1;\n }\n}\n",
    },
    "php middleware": {
        "A.php": "<?php\nclass A extends B { function f() { return 0; } }\n",
        "B.php": "<?php\nclass B { function __construct() {\n $this->other = 1;\n"
        " $this->middleware('throttle: 5');\n} }\n",
    },
    "php": {
        "A.php": "<?php\nclass A extends B { function f($n) { return $n > $this->limit; } }\n",
        "B.php": "<?php\nclass B {\n protected $limit = 5;\n protected $other = 1;\n}\n",
    },
}


@pytest.mark.parametrize("name", BASES)
def test_a_method_depends_only_on_the_state_of_its_base_that_it_reads(repo, name):
    first, last = BASES[name]
    linked(repo, BASES[name], Promise=f"{first}::A.f")
    assert blocked(repo.edit(last, " 1", " 2")) == []
    assert blocked(repo.edit(last, " 5", " 500")) == ["Promise"]


def test_a_linked_class_depends_on_all_the_state_of_its_base(repo):
    linked(repo, BASES["python"], Promise="a.py::A")
    assert blocked(repo.edit("b.py", " 1", " 2")) == ["Promise"]


def test_junit_names_the_same_cause_for_each_requirement(shared):
    report = shared.edit("limits.py", "5", "6").sh("openlore drift --format junit", code=1)
    assert report.count("cause: limits.py::MAX") == 2


@pytest.mark.parametrize("docstring", ["Sizes.", "Sizes and widths."])
def test_a_new_field_of_a_class_in_another_file_is_shown_and_only_informs(repo, docstring):
    settings = 'class Settings(BaseModel):\n    """{}"""\n    size: int = 1\n    depth: int = 2\n'
    use = "from settings import Settings\n\n\ndef run(given: Settings):\n    return Settings\n"
    links = "requirements: {Size: [use.py::run]}"
    repo.write({"settings.py": settings.format("Sizes."), "use.py": use})
    repo.write({SPEC: spec(Size="It SHALL fit."), "openspec/links/shop.yaml": links}).commit()
    repo.write({"settings.py": f"{settings.format(docstring)}    width: int = 3\n"})
    (gap,) = repo.verdict().findings
    assert (gap.severity, gap.diff[-1]) == ("info", "+    width: int = 3")
