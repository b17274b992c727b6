"""The recipes of `docs/formats.md`, run as they are written."""

import re
import shlex
from pathlib import Path

import pytest

from tests.methods import BMAD, BMAD_STORY, GHERKIN, GSD, KIRO, SPEC_KIT, run
from tests.repo import CONFIG

PAGE = (Path(__file__).parent.parent / "docs/formats.md").read_text()
RECIPES = {
    "spec-kit": [SPEC_KIT],
    "Kiro and cc-sdd": [KIRO],
    "BMAD": [BMAD, BMAD_STORY],
    "GSD": [GSD],
    "Gherkin": [GHERKIN],
}


def first_fence(title, language):
    found = re.search(f"```{language}\n(.*?)```", PAGE.partition(f"\n## {title}\n")[2], re.DOTALL)
    return found[1]


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_ends_in_guarded_code(repo, monkeypatch, title):
    methods = RECIPES[title]
    for each in methods:
        repo.write(each.files)
    if title == "GSD":
        repo.write({CONFIG: first_fence(title, "json")})
    monkeypatch.chdir(repo.commit().path)
    for line in first_fence(title, "sh").splitlines():
        if not line.startswith("#"):
            run(*shlex.split(line.removeprefix("openlore ")))
    repo.commit()
    for each in methods:
        repo.edit(each.code, ") > MAX", ") >= MAX")
    blocked = {(finding.spec, finding.requirement) for finding in repo.verdict().blocking}
    assert blocked >= {(each.spec, each.name) for each in methods}
