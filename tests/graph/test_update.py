import random

import pytest

from openlore_gov import api
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import building
from openlore_gov.graph.index_store import Request

TABLES = ("files", "nodes", "edges", "imports", "entries")
CLASSES = "ABC"


def python(pick, own):
    other = pick(CLASSES)
    return pick(
        [
            f"from .{other.lower()} import *\n",
            f"from . import {other.lower()}\nfrom .{other.lower()} import {other}, make as made\n",
        ]
    ) + (
        f"class {own}({pick(['', other])}):\n"
        f"    def __init__(self, held):\n"
        f"        self.{pick('xy')} = {pick(['held', other + '(self)'])}\n"
        f"    def {pick('fg')}(self):\n"
        f"        return {pick(['self', 'self.x', 'made()', 'make()'])}\n"
        f"def make():\n"
        f"    return {pick([own, other])}({pick(['1', 'make()'])}){pick(['', '.f()'])}\n"
        f"def use():\n    {pick(['make', 'made', other.lower() + '.make'])}().f().y.g().x.f()\n"
    )


def typescript(pick, own):
    other = pick(CLASSES)
    source = pick(["./", "@/"]) + other.lower()
    return (
        f"import {{ {other} as O, make as made }} from '{source}'\n"
        + pick(["", f"export * from '{source}'\n"])
        + f"export class {own} {pick(['', 'extends O'])} {{\n"
        f"  {pick('fg')}(){pick(['', ': O'])} {{ return {pick(['this', 'made()'])} }}\n}}\n"
        + pick(["", f"export function make() {{ return new {pick([own, 'O'])}() }}\n"])
        + "function use() { made().f().g().f() }\n"
    )


def go(pick, own):
    other = pick(CLASSES)
    shape = pick([f"struct {{ {pick(['', '*' + other])} }}", f"interface {{ {pick('FG')}() *A }}"])
    return (
        f"package {pick('ppq')}\ntype {own} {shape}\n"
        f"func (r *{pick([own, other])}) {pick('FG')}() *{pick(CLASSES)} {{ return nil }}\n"
        f"func use{own}(r {other}) {{ r.F().G().F() }}\n"
    )


def java(pick, own):
    other = pick(CLASSES)
    return (
        f"package {pick('ppq')};\n{pick(['', 'import q.*;'])}\n"
        f"class {own} {pick(['', 'extends ' + other])} {{\n"
        f"  {pick(CLASSES)} {pick('fg')}({pick(['', other + ' a'])}) {{ return null; }}\n"
        f"  {pick(CLASSES)} f() {{ f(this).g().f(); }}\n}}\n"
    )


WRITERS = {"py": python, "ts": typescript, "go": go, "java": java}


def content(repo, *, force=False):
    with Workspace(str(repo.path)) as workspace:
        index, _, work = building.build(workspace, Request(), force=force)
        with index:
            rows = {name: sorted(index.query(f"SELECT * FROM {name}"), key=repr) for name in TABLES}
            return rows | {"skipped": index.skipped()}, work


def edit(repo, chance, suffix):
    own = chance.choice(CLASSES)
    path = repo.path / f"app/{own.lower()}.{suffix}"
    fresh, roll = WRITERS[suffix](chance.choice, own), chance.random()
    if roll < 0.1:
        path.unlink(missing_ok=True)
    elif roll < 0.15:
        repo.write({path: "// @generated\n" + fresh})
    elif roll < 0.25:
        paths = {"@/*": [chance.choice(["app/*", "nowhere/*"])]}
        repo.write({"tsconfig.json": {"compilerOptions": {"paths": paths}}})
    elif roll < 0.7 and path.exists():  # One line, so that the rest is seen not to have changed.
        old, new = path.read_text().split("\n"), fresh.split("\n")
        at = chance.randrange(1, 5)
        old[-at : len(old) - at + 1] = [new[-at]]
        repo.write({path: "\n".join(old)})
    else:
        repo.write({path: fresh})


@pytest.mark.parametrize("seed", range(2))
def test_an_update_equals_a_cold_build(repo, seed):
    chance, edges = random.Random(seed), set()
    for suffix, write in WRITERS.items():
        repo.write({f"app/{own.lower()}.{suffix}": write(chance.choice, own) for own in CLASSES})
    repo.commit()
    for step in range(20):
        for suffix in WRITERS:
            edit(repo, chance, suffix)
        if step % 7 == 6:
            repo.commit().sh(f"git switch -qc step{step} HEAD~{chance.randrange(2)}")
        updated = content(repo)[0]
        assert updated == content(repo, force=True)[0], step
        edges.update(updated["edges"])
    assert len(edges) > 50


CHAIN = {
    "a.py": "class A:\n  def run(self): ...\nclass B:\n  def run(self): ...\n"
    "def make():\n  return A()\ndef other():\n  return 1\n",
    "b.py": "from a import make\ndef get():\n  return make()\n",
    "c.py": "from b import get\ndef use():\n  get().run()\n",
}


def calls(repo):
    return {(e["from"], e["to"]) for e in api.graph(str(repo.path))["edges"]}


def test_an_edit_reaches_as_far_as_its_effects_and_no_further(repo):
    assert ("c.py::use", "a.py::A.run") in calls(repo.write(CHAIN))
    work = content(repo.edit("a.py", "return 1", "return 2"))[1]
    assert (work.parsed, work.resolved) == (1, 1)
    work = content(repo.edit("a.py", "def other", "import os\ndef added(): ...\ndef other"))[1]
    assert (work.parsed, work.resolved) == (1, 1)
    after = calls(repo.edit("a.py", "return A()", "return B()"))
    assert ("c.py::use", "a.py::B.run") in after
    assert ("c.py::use", "a.py::A.run") not in after


@pytest.mark.parametrize("name", ["index.sqlite", "cache.sqlite"])
@pytest.mark.parametrize("place", [0.0, 0.5, 0.97])
def test_a_damaged_file_is_not_served(repo, name, place):
    whole = content(repo.write(CHAIN))[0]
    file = repo.path / ".git/openlore" / name
    data = bytearray(file.read_bytes())
    start = int(len(data) * place)
    data[start : start + 300] = b"\xff" * 300
    file.write_bytes(data)
    if name != "index.sqlite":
        file.with_name("index.sqlite").unlink()
    assert content(repo)[0] == whole


def test_killed_and_concurrent_runs_leave_a_whole_index(repo):
    files = {f"m{n}.py": f"from m{n + 1} import f as g\ndef f(): g()\n" for n in range(120)}
    repo.write(files).commit().sh(
        """
        for delay in 0.2 0.3 0.4; do
          openlore-gov analyze -q --force & sleep $delay; kill -9 $! 2>/dev/null || true
        done
        openlore analyze -q & one=$!
        openlore analyze -q --force; wait $one
        """
    )
    found, work = content(repo)
    assert (len(found["edges"]), work.resolved) == (119, 0)


def test_a_mixin_follows_the_edits_of_its_host(repo):
    repo.write({"mixin.py": "class Mixin:\n    def run(self): self.step()\n"})
    host = "from mixin import Mixin\nclass Host{}:\n    def {}(self): ...\n"
    for bases, method, is_called in [
        ("", "step", False),
        ("(Mixin)", "step", True),
        ("(Mixin)", "other", False),
        ("(Mixin)", "step", True),
    ]:
        repo.write({"host.py": host.format(bases, method)})
        assert (("mixin.py::Mixin.run", "host.py::Host.step") in calls(repo)) == is_called


def test_auto_imports_follow_added_and_edited_files(repo):
    repo.write({"nuxt.config.ts": "export default {}\n", "pages/a.ts": "useCart()\n"})
    assert calls(repo) == set()
    repo.write({"composables/cart.ts": "export function useCart() {}\n"})
    assert calls(repo) == {("pages/a.ts", "composables/cart.ts::useCart")}
    assert calls(repo.edit("composables/cart.ts", "export ", "")) == set()
