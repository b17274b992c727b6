"""Settings that git gets through its environment, so that no file on the runner changes."""

import os
from collections.abc import Mapping
from pathlib import Path

from openlore_gov.foundation.git import folders


def added(env: Mapping[str, str], key: str, value: str) -> dict[str, str]:
    """The variables that add one setting to those that `env` gives already."""
    count = int(env.get("GIT_CONFIG_COUNT") or 0)
    return {
        "GIT_CONFIG_COUNT": str(count + 1),
        f"GIT_CONFIG_KEY_{count}": key,
        f"GIT_CONFIG_VALUE_{count}": value,
    }


def trusting_checkout(env: Mapping[str, str], folder: str) -> dict[str, str]:
    """In a container job another user owns the checkout, and git refuses it unless told otherwise.

    Only a repository inside the job's own workspace is trusted.
    """
    root, workspace = folders.work_tree(os.path.realpath(folder)), env.get("GITHUB_WORKSPACE")
    if root and workspace and Path(root).is_relative_to(os.path.realpath(workspace)):
        return added(env, "safe.directory", root)
    return {}
