"""The Action judges a project wherever it lies."""

from tests.drift.test_projects import under, with_specs_in
from tests.repo import LOGIN


def test_a_package_called_e2e_with_its_specs_in_docs(shop, runner, github):
    shop.sh("git switch -q main")
    shop.write(under("packages/e2e", with_specs_in("docs/openspec/"))).commit()
    shop.sh("git switch -qC work")
    shop.edit(f"packages/e2e/{LOGIN}", ">= 5", "> 5").commit()
    run = runner.pull_request()
    assert (run.code, run.outputs["blocking"]) == (1, "1")
