"""A cached value is keyed by a digest of the source files that computed it."""

import fnmatch
import re
from pathlib import Path

import grimp
import pytest

import openlore_gov
from openlore_gov.code import stored_facts
from openlore_gov.foundation import cache
from openlore_gov.graph import index_store

PACKAGE = Path(openlore_gov.__file__).parent
FINGERPRINT_READERS = "code/languages/*/fingerprints.py"
FACTS_READERS = "code/languages/*/facts.py"
# A module with this in it puts the version of the facts, or of the index, into its keys.
OWN_VERSION = re.compile(r"stored_facts\.(header|cache_key)\(|index(\.state|_store)\.version")


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("openlore_gov", exclude_type_checking_imports=True, cache_dir=None)


@pytest.fixture
def files_in(monkeypatch):
    """The files that a version reads."""

    def files(version):
        opened = set()

        def record(path, mode, **options):
            opened.add(Path(path).relative_to(PACKAGE).as_posix())
            return open(path, mode, **options)

        for each in (cache.code_version, stored_facts.version, index_store.version):
            each.cache_clear()
        with monkeypatch.context() as patch:
            patch.setattr(cache, "open", record, raising=False)
            version()
        return opened

    return files


def matching(*patterns):
    return {
        path.relative_to(PACKAGE).as_posix() for each in patterns for path in PACKAGE.glob(each)
    }


def with_imports(imports, files):
    """The files, and all that they import, however indirectly."""
    modules = set()
    for file in files:
        name = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        modules |= imports.find_upstream_modules(f"openlore_gov.{name}")
    paths = [module.removeprefix("openlore_gov.").replace(".", "/") for module in modules]
    return files | {
        f"{path}/__init__.py" if (PACKAGE / path).is_dir() else f"{path}.py" for path in paths
    }


def test_the_cache_covers_all_that_computes_its_values(imports, files_in):
    producers = matching(FINGERPRINT_READERS)
    for file in matching("**/*.py"):
        text = (PACKAGE / file).read_text("utf-8")
        if "cache.remember(" in text and not OWN_VERSION.search(text):
            producers.add(file)
    assert with_imports(imports, producers) - files_in(cache.code_version) == set()


def test_the_facts_cover_all_that_reads_them(imports, files_in):
    producers = matching("code/extraction.py", FACTS_READERS)
    needed = with_imports(imports, producers) | matching("code/languages/*/*.scm")
    assert needed - files_in(stored_facts.version) == {"foundation/cache.py"}  # It only digests.


def test_the_index_covers_all_that_builds_it(imports, files_in):
    producers = matching(
        "code/alterations.py",
        "code/excerpts.py",
        "code/languages/*/conventions.py",
        "graph/building.py",
        "graph/clones.py",
        "graph/inventory/*.py",
        FACTS_READERS,
    )
    assert with_imports(imports, producers) - files_in(index_store.version) == set()


def test_every_pattern_matches_a_file():
    assert [pattern for pattern in cache._PRODUCERS if not matching(pattern)] == []


def test_a_gate_reads_no_reader_of_facts(files_in):
    assert fnmatch.filter(files_in(cache.code_version), "*facts*") == []


def test_the_two_readers_do_not_import_each_other(imports):
    of_fingerprints = with_imports(imports, matching(FINGERPRINT_READERS))
    of_facts = with_imports(imports, matching(FACTS_READERS))
    assert fnmatch.filter(of_fingerprints, "*facts*") == []
    assert fnmatch.filter(of_facts, "*fingerprints*") == []
