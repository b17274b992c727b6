"""What every page shows: which repository this is."""

import os

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.git import history
from openlore_gov.interfaces.mcp.tools.tool import Json


def overview(analysis: WorkTreeAnalysis) -> Json:
    workspace = analysis.workspace
    head = workspace.objects.commit("HEAD")
    name = os.path.basename(workspace.repo.root)
    return {
        "name": f"{name}/{analysis.root}" if analysis.root else name,
        "branch": history.working_branch(workspace.repo),
        "commit": head.oid if head else "",
    }
