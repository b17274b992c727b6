"""Knowing whether a repository may have changed, without asking git.

The kernel queues an event before the write that causes it returns. So reading the queue as a call
starts sees every earlier save, which a watcher on another thread could not promise.
"""

import contextlib
import sys
from pathlib import Path

from openlore_gov.foundation import telemetry
from openlore_gov.foundation.git import folders
from openlore_gov.foundation.git.repository import Repository

# A change to one of these files can change which folders git ignores.
_IGNORE_FILES = (".gitignore", "exclude", "index")
# On any other, such as NFS or a folder shared with a container's host, files can change without
# this kernel knowing.
_LOCAL_FILE_SYSTEMS = (
    "bcachefs",
    "btrfs",
    "ext3",
    "ext4",
    "f2fs",
    "overlay",
    "tmpfs",
    "xfs",
    "zfs",
)


class Watch:
    """Tells whether anything may have changed since it was last asked.

    Without inotify, past its limits or off a local disk, the answer is always yes.
    """

    def __init__(self, repo: Repository) -> None:
        self._repo, self._queue = repo, None
        self._git_watches: set[int] = set()
        if sys.platform == "linux":
            from inotify_simple import INotify

            with contextlib.suppress(OSError):
                if _is_on_local_disks(repo):
                    self._queue = INotify()
                    self._watch_all_folders()

    def close(self) -> None:
        if self._queue:
            self._queue.close()
        self._queue = None

    def has_news(self) -> bool:
        if not self._queue:
            return True
        from inotify_simple import flags

        events = [
            each
            for each in self._queue.read(timeout=0)
            if not (each.wd in self._git_watches and each.name.endswith(".lock"))
        ]
        affects_folders = flags.ISDIR | flags.Q_OVERFLOW | flags.IGNORED
        if any(each.mask & affects_folders or each.name in _IGNORE_FILES for each in events):
            self._watch_all_folders()
        return bool(events)

    def _watch_all_folders(self) -> None:
        try:
            self._git_watches = {self._add(folder) for folder in folders.of_refs(self._repo)}
            for folder in folders.of_work_tree(self._repo):
                if not folder.endswith(telemetry.FOLDER):
                    self._add(self._repo.path(folder))
        except OSError:
            self.close()

    def _add(self, folder: str) -> int:
        from inotify_simple import flags

        assert self._queue
        changes = flags.CREATE | flags.DELETE | flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB
        moves = flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF
        with contextlib.suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            return int(self._queue.add_watch(folder, changes | moves))
        return 0


def _is_on_local_disks(repo: Repository) -> bool:
    """Whether the work tree, git's folders and all mounts inside them are on local disks."""
    import psutil

    kinds = {Path(each.mountpoint): each.fstype for each in psutil.disk_partitions(all=True)}
    for folder in {Path(each).resolve() for each in (repo.root, repo.git_dir, repo.common_dir)}:
        holder = next((kinds[each] for each in (folder, *folder.parents) if each in kinds), "")
        inner = [kind for mount, kind in kinds.items() if mount.is_relative_to(folder)]
        if any(kind not in _LOCAL_FILE_SYSTEMS for kind in (holder, *inner)):
            return False
    return True
