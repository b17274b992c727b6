"""One hook's file: adding our block to it, and taking it out."""

import contextlib
import os

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import hooks as git_hooks
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.gates.hooks import HOOKS
from openlore_gov.interfaces.setup import hook_scripts as scripts

# The interpreter that the hooks start. It is set in every clone where they have been installed.
PYTHON_SETTING = "openlore.python"


class HookFile:
    def __init__(self, repo: Repository, folder: str, name: str, *, husky: bool = False) -> None:
        self._repo = repo
        self.name = name
        self.entry = os.path.join(folder, name)  # What git starts.
        self.entry_text = read(self.entry)
        self.is_frameworks = scripts.is_frameworks(self.entry_text)
        # Husky 9 generates the folder `_`, and has the shell run the user's files above it.
        self.is_huskys = husky or is_huskys_folder(folder)
        home = os.path.dirname(folder) if self.is_huskys else folder
        # The file in which the block belongs.
        self.path = os.path.join(home, f"{name}.legacy" if self.is_frameworks else name)
        self.kept = os.path.join(f"{home}.kept", name)
        self.shown = shown(repo, self.path)
        self.text = read(self.path)

    @property
    def has_other_lines(self) -> bool:
        return scripts.without_gate(self.entry_text) not in ("", scripts.SHEBANG)

    def add_gate(self, *, shared: bool, is_generated: bool = False) -> list[str]:
        """Put our block into the file. Returns a line for anything else that had to be done.

        `is_generated` says that a hook manager wrote the file, and so may have written it again
        since an earlier copy was moved away.
        """
        text = self.text or scripts.SHEBANG
        done = []
        if not self._can_hold_block():
            if is_generated and read(self.kept) == self.text:
                os.unlink(self.kept)
            _move(self.path, self.kept)
            text = scripts.chain(self.name)
            kept = shown(self._repo, self.kept)
            done.append(f"Moved {self.shown} to {kept}, where it runs as before, after the gate.")
        elif scripts.has_npm_tool_block(text):
            done.append(f"Replaced openlore's lines in {self.shown}.")
        new = os.fsencode(scripts.with_gate(text, self.name, shared=shared))
        is_started_by_shell = self.is_huskys and os.path.exists(self.path)
        documents.write_atomically(self.path, new, executable=not is_started_by_shell)
        if self.is_frameworks:
            self._remove_from(self.entry)
        return done

    def remove_gate(self) -> list[str]:
        """Take our block out, also from the `.old` file that Lefthook restores on uninstall."""
        paths = dict.fromkeys([self.path, self.entry, f"{self.entry}.old"])
        changed = [path for path in paths if self._remove_from(path)]
        return [f"Removed the gate from {shown(self._repo, path)}." for path in changed]

    def _can_hold_block(self) -> bool:
        """Whether our block can go into the file itself.

        It cannot if the file is a link, which other repositories may share, if the hook is switched
        off and so must stay off, or if it is not a shell script.
        """
        if not os.path.lexists(self.path):
            return True
        runs = self.is_huskys or os.access(self.path, os.X_OK) or scripts.has_gate(self.text)
        return runs and not os.path.islink(self.path) and scripts.is_shell(self.text)

    def _remove_from(self, path: str) -> bool:
        text = read(path)
        rest = scripts.without_gate(text)
        if rest == text or os.path.islink(path):
            return False
        if rest not in (scripts.SHEBANG, scripts.chain(self.name)):
            documents.write_atomically(path, os.fsencode(rest))
            return True
        os.unlink(path)
        if os.path.lexists(self.kept):
            _move(self.kept, path)
            with contextlib.suppress(OSError):  # It holds another hook.
                os.rmdir(os.path.dirname(self.kept))
        return True


def in_folder(repo: Repository, folder: str) -> list[HookFile]:
    """The file of each hook that we use, whether or not it exists."""
    return [HookFile(repo, folder, name) for name in HOOKS]


def is_only_caller(repo: Repository, name: str) -> bool:
    """Whether git runs nothing but our block for a hook, so that the gate cannot start twice.

    This is the usual case, and it saves the gate a costly look at its parent processes.
    """
    if any(key == "core.hookspath" or key.startswith("hook.") for key in repo.settings):
        return False
    text = read(os.path.join(repo.common_dir, "hooks", name))
    return scripts.has_gate(text) and scripts.without_gate(text) == scripts.SHEBANG


def gates_this_push(repo: Repository) -> bool:
    """Whether the git that started this process also runs our block in its pre-push file."""
    entry = os.path.join(git_hooks.folder(repo), "pre-push")
    text = read(entry)
    return (
        text == scripts.with_gate(text, "pre-push", shared=False)
        and os.access(entry, os.X_OK)
        and git_hooks.running_command() is not None
    )


def is_huskys_folder(folder: str) -> bool:
    return os.path.basename(folder) == "_" and (
        os.path.isfile(os.path.join(folder, "h")) or ".husky" in folder.split(os.sep)
    )


def read(path: str) -> str:
    return os.fsdecode(documents.read_if_there(path))


def shown(repo: Repository, path: str) -> str:
    """The path for a message: relative to the root, unless it lies outside."""
    inside = os.path.relpath(path, repo.root)
    return path if inside.startswith("..") else inside


def _move(old: str, new: str) -> None:
    """Move a file without overwriting another. A relative link keeps its target."""
    if os.path.lexists(new):
        raise OpenloreError(f"{old} has to move to {new}, which is taken. Join the two by hand")
    os.makedirs(os.path.dirname(new), exist_ok=True)
    if os.path.islink(old) and not os.path.isabs(target := os.readlink(old)):
        place = os.path.join(os.path.realpath(os.path.dirname(old)), target)
        os.symlink(os.path.relpath(place, os.path.realpath(os.path.dirname(new))), new)
        os.unlink(old)
    else:
        os.rename(old, new)
