"""Putting the gates into git's hooks, taking them out, and telling whether git runs them."""

import contextlib
import os
import re
import secrets
import sys

from msgspec import Struct

from openlore_gov import documents
from openlore_gov.errors import OpenloreError
from openlore_gov.gates.hooks import HOOKS, PROBE
from openlore_gov.git import hooks as git_hooks
from openlore_gov.git.repository import Repository
from openlore_gov.setup import hook_scripts as scripts

_PYTHON = "openlore.python"
_FRAMEWORK_IDS = {
    "pre-commit": "openlore-drift",
    "pre-merge-commit": "openlore-drift",
    "pre-push": "openlore-push",
    **dict.fromkeys(("post-commit", "post-merge", "post-rewrite"), "openlore-notes"),
}
_REMEDY = "Run: openlore hooks install"


class Status(Struct, frozen=True):
    name: str
    path: str
    detail: str
    is_active: bool = False
    is_broken: bool = False  # It is installed, and yet git does not reach the gate.


class _Hook:
    """One hook, and the file in which the gate belongs."""

    def __init__(self, repo: Repository, folder: str, name: str) -> None:
        self.name = name
        self.entry = os.path.join(folder, name)  # What git starts.
        self.is_frameworks = scripts.is_frameworks(_read(self.entry))
        # Husky 9 generates the folder `_`, and has the shell run the user's files above it.
        self.is_huskys = os.path.basename(folder) == "_" and (
            os.path.isfile(os.path.join(folder, "h")) or ".husky" in folder.split(os.sep)
        )
        home = os.path.dirname(folder) if self.is_huskys else folder
        self.path = os.path.join(home, name + ".legacy" * self.is_frameworks)
        self.kept = os.path.join(f"{home}.kept", name)
        inside = os.path.relpath(self.path, repo.root)
        self.shown = self.path if inside.startswith("..") else inside
        self.text = _read(self.path)
        settings = _read(repo.path(".pre-commit-config.yaml")) if self.is_frameworks else ""
        listed = rf"^[^#\n]*\bid['\"]?:\s*['\"]?{_FRAMEWORK_IDS[name]}\b"
        self.is_listed = re.search(listed, settings, re.MULTILINE) is not None

    @property
    def takes_lines(self) -> bool:
        """Lines added through a link would reach others, and a switched-off hook must stay off."""
        if not os.path.lexists(self.path):
            return True
        runs = self.is_huskys or os.access(self.path, os.X_OK) or scripts.has_gate(self.text)
        return runs and not os.path.islink(self.path) and scripts.is_shell(self.text)


def install(repo: Repository) -> list[str]:
    """What was done besides adding the gates."""
    folder, shared, done = git_hooks.folder(repo), git_hooks.is_shared(repo), []
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise OpenloreError(f"git runs no hooks here, because core.hooksPath is {folder}")
    repo.configure(_PYTHON, sys.executable)
    for hook in (_Hook(repo, folder, name) for name in HOOKS):
        text = hook.text or scripts.SHEBANG
        if hook.is_listed:
            done += _remove(hook)
            continue
        if not hook.takes_lines:
            _move(hook.path, hook.kept)
            text = scripts.chain(hook.name)
            kept = os.path.relpath(hook.kept, repo.root)
            done.append(f"Moved {hook.shown} to {kept}, where it runs as before, after the gate.")
        elif scripts.has_openlores(text):
            done.append(f"Replaced openlore's lines in {hook.shown}.")
        new = os.fsencode(scripts.with_gate(text, hook.name, shared=shared))
        is_started_by_shell = hook.is_huskys and os.path.exists(hook.path)
        documents.write_atomically(hook.path, new, executable=not is_started_by_shell)
    return done


def uninstall(repo: Repository) -> list[str]:
    was_on = _PYTHON in repo.settings
    repo.configure(_PYTHON, None)
    folder = git_hooks.folder(repo)
    if git_hooks.is_shared(repo):
        return [f"Switched the gates off here. Other repositories share {folder}."] * was_on
    return [line for name in HOOKS for line in _remove(_Hook(repo, folder, name))]


def statuses(repo: Repository) -> list[Status]:
    folder, shared = git_hooks.folder(repo), git_hooks.is_shared(repo)
    return [_status(repo, _Hook(repo, folder, name), shared) for name in HOOKS]


def _remove(hook: _Hook) -> list[str]:
    rest = scripts.without_gate(hook.text)
    if rest == hook.text or os.path.islink(hook.path):
        return []
    if rest in (scripts.SHEBANG, scripts.chain(hook.name)):
        os.unlink(hook.path)
        if os.path.lexists(hook.kept):
            _move(hook.kept, hook.path)
            with contextlib.suppress(OSError):  # It holds another hook.
                os.rmdir(os.path.dirname(hook.kept))
    else:
        documents.write_atomically(hook.path, os.fsencode(rest))
    return [f"Removed the gate from {hook.shown}."]


def _status(repo: Repository, hook: _Hook, shared: bool) -> Status:
    def broken(why: str) -> Status:
        return Status(hook.name, hook.path, f"git does not run the gate: {why}", is_broken=True)

    is_off = shared and _PYTHON not in repo.settings
    if not hook.is_listed and (is_off or not scripts.has_gate(hook.text)):
        state = (
            "it has the npm tool's lines" if scripts.has_openlores(hook.text) else "not installed"
        )
        return Status(hook.name, hook.path, f"{state}. {_REMEDY}")
    if hook.is_huskys and not os.path.exists(hook.entry):
        return broken("Husky is not set up in this work tree. Run: npx husky")
    if not os.access(hook.entry, os.X_OK):
        return broken(f"{hook.entry} is not executable")
    if hook.is_listed:
        return Status(hook.name, hook.entry, "active, through the pre-commit framework", True)
    if hook.text != scripts.with_gate(hook.text, hook.name, shared=shared):
        detail = f"its lines in {hook.shown} were edited or moved, or are out of date. {_REMEDY}"
        return Status(hook.name, hook.path, detail)
    probe = {PROBE: secrets.token_hex(8)}
    if hook.is_frameworks:  # It would go on to run all of its own hooks.
        tried = git_hooks.run_script(repo, hook.path, probe)
    else:
        tried = git_hooks.run(repo, hook.name, probe)
    if probe[PROBE].encode() not in tried.stdout + tried.stderr:
        return broken(" ".join(tried.complaint.split()) or f"{hook.entry} ends before it")
    return Status(hook.name, hook.path, f"active in {hook.shown}", True)


def _move(old: str, new: str) -> None:
    if os.path.lexists(new):
        raise OpenloreError(f"{old} has to move to {new}, which is taken. Join the two by hand")
    os.makedirs(os.path.dirname(new), exist_ok=True)
    if os.path.islink(old) and not os.path.isabs(target := os.readlink(old)):
        place = os.path.join(os.path.realpath(os.path.dirname(old)), target)
        os.symlink(os.path.relpath(place, os.path.realpath(os.path.dirname(new))), new)
        os.unlink(old)
    else:
        os.rename(old, new)


def _read(path: str) -> str:
    return os.fsdecode(documents.read_if_there(path))
