import re
import sys
from pathlib import Path

from ruamel.yaml import YAML

from openlore_gov.foundation.git.repository import Repository
from openlore_gov.interfaces.setup import workflow

ROOT = Path(__file__).parents[3]


def drift_workflows(repo):
    """Our own, the one that `init` writes, and the manual's."""
    workflow.write(Repository.discover(str(repo.path)), ("team/openlore-gov", "v1"))
    manual = re.search(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/pull-requests.md").read_text())[1]
    return [(ROOT / ".github/workflows/drift.yml").read_text(), repo.read(workflow.PATH), manual]


def test_only_the_runs_of_one_pull_request_share_a_concurrency_group(repo):
    groups = {YAML(typ="safe").load(text)["concurrency"] for text in drift_workflows(repo)}
    assert groups == {"drift-${{ github.event.pull_request.number || github.run_id }}"}


def test_every_workflow_uses_the_same_version_of_checkout(repo):
    texts = [*drift_workflows(repo), (ROOT / ".github/workflows/ci.yml").read_text()]
    assert len({x for text in texts for x in re.findall(r"actions/checkout@\S+", text)}) == 1


def test_the_smoke_test_for_other_systems_passes_here(repo):
    assert repo.sh(f"{sys.executable} -I {ROOT}/scripts/smoke.py").endswith("All passed.\n")
