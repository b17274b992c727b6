"""An open repository: its objects and its cache."""

import os
from typing import Self

from openlore_gov.foundation.cache import INDEX_FILE_NAME, Cache
from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.git.repository import Repository


class Workspace:
    def __init__(self, folder: str | None = None) -> None:
        self.repo = Repository.discover(folder)
        self.objects = Objects(self.repo)
        self.private_dir = os.path.join(self.repo.common_dir, "openlore")
        # Each work tree has its own index of the call graph.
        self.index_file = os.path.join(self.repo.git_dir, "openlore", INDEX_FILE_NAME)
        self.cache = Cache(self.private_dir)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.cache.close()
        self.objects.close()
