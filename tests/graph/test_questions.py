import pytest

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import building, reach, settings, structure
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.index_store import Request

FILES = {
    "A.java": "class A { void m() {} void m(int a) {} class B { void m() {} } void Upper() {} }",
    **{f"many/m{number:02}.py": "def common(): ...\n" for number in range(12)},
    "app/management/commands/load.py": "class Command:\n    def handle(self): ...\n",
    "app/jobs.py": "import celery\n@celery.shared_task\ndef nightly(): ...\ndef main(): ...\n",
    "pyproject.toml": '[project.scripts]\nrun = "app.jobs:main"\ngone = "missing:main"\n',
    "web/package.json": '{"bin": "cli.js", "scripts": {"start": "node missing.js"}}',
    "web/cli.js": "console.log(1)\n",
    "web/tsconfig.json": "// A comment is allowed.\n{}",
    "broken/package.json": "{",
    "broken/Cargo.toml": "[",
}


@pytest.fixture
def workspace(repo):
    repo.write(FILES).commit()
    with Workspace(str(repo.path)) as workspace:
        yield workspace


@pytest.fixture
def index(workspace):
    with building.build(workspace, Request())[0] as index:
        yield index


def test_a_name_finds_its_overloads_or_just_one(index):
    def symbols(nodes):
        return sorted(node.symbol for node in nodes)

    graph = CallGraph(index)
    assert symbols(graph.matching("m")) == ["A.B.m", "A.m", "A.m#2"]
    assert symbols(graph.matching("A::m()", "A.java")) == ["A.m", "A.m#2"]
    assert symbols(graph.matching("A.m#2", "A.java")) == ["A.m#2"]
    assert symbols(graph.matching("upper")) == symbols(reach.find(index, "upper")) == ["A.Upper"]
    assert symbols(graph.inside("A.java", "A.m")) == ["A.m", "A.m#2"]
    assert symbols(reach.find(index, "A.java::A.m")) == ["A.m", "A.m#2"]
    assert symbols(reach.find(index, "B.m")) == ["A.B.m"]
    with pytest.raises(OpenloreError, match=r"any of many/m00.py::common, .* and 2 more\. Name"):
        reach.find(index, "common")
    with pytest.raises(OpenloreError, match="no file or symbol 'nothing'"):
        reach.find(index, "nothing")


def test_entry_points_come_from_manifests_and_frameworks(index):
    assert [(each.kind, each.node.id) for each in structure.entry_points(index)] == [
        ("script", "app/jobs.py::main"),
        ("script", "web/cli.js"),
        ("command", "app/management/commands/load.py::Command.handle"),
        ("task", "app/jobs.py::nightly"),
    ]


def test_manifests_that_do_not_parse_are_named(workspace, index):
    unreadable = settings.unreadable(index, workspace.objects)
    assert sorted(unreadable) == ["broken/Cargo.toml", "broken/package.json"]
