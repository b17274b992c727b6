"""Husky, before it has been run in this clone.

It will point `core.hooksPath` at its own folder, so the gate goes into its committed files too.
Once it has, those are the hook files, and there is nothing more to do.
"""

import os
import posixpath
import re

import msgspec
from msgspec import Struct

from openlore_gov.foundation.git.repository import Repository
from openlore_gov.interfaces.setup import hook_scripts as scripts
from openlore_gov.interfaces.setup.hook_files import HookFile, read
from openlore_gov.interfaces.setup.hook_managers import jobs
from openlore_gov.interfaces.setup.hook_managers.base import HookManager, tracked_files
from openlore_gov.interfaces.setup.hook_managers.jobs import Job

_DEFAULT_FOLDER = ".husky"
_INSTALL_SCRIPTS = ("preinstall", "install", "postinstall", "prepare")  # npm runs these itself.
_COMMAND = re.compile(
    r"""(?:^|[ (&;/])husky(?:@\S+)?(?: install)?(?: +['"]?([\w./-]+)['"]?)? *(?:$|[|&;)>]|2>)"""
)
_CD = re.compile(r"""(?:\bcd|\bpushd|--cwd|--prefix|--dir| -C)[ =]+['"]?([^\s'";&]+)""")


class _Package(Struct):
    scripts: dict[str, object] = {}


class Husky(HookManager):
    name = "Husky"

    @classmethod
    def find_configs(cls, repo: Repository, hooks: list[HookFile]) -> list[str]:
        """Husky only runs at the root, so it is always given its folder's path from there."""
        folders = _folders_in_scripts(repo, "package.json")
        if not folders and os.path.isdir(repo.path(_DEFAULT_FOLDER)):
            folders.append(_DEFAULT_FOLDER)
        for package in tracked_files(repo, ["package.json"]):
            folders += _folders_in_scripts(repo, package)
        folders += _mentioned_subfolders(repo)
        in_use = os.path.dirname(hooks[0].path)
        return [
            folder
            for folder in dict.fromkeys(folders)
            if os.path.normpath(repo.path(folder)) != in_use and not folder.startswith(("..", "/"))
        ]

    @classmethod
    def wrote(cls, hook: HookFile) -> bool:
        return False

    def erases(self, hook: HookFile) -> bool:
        return True

    def jobs(self, hook: HookFile) -> list[Job]:
        file = self._file(hook)
        if file.text == scripts.with_gate(file.text, hook.name, shared=False):
            return [Job(file.shown)]
        text = scripts.without_gate(file.text)
        return jobs.in_shell(self.repo, text, hook.name, file.shown, stops_on_error=True)

    def register(self) -> list[str]:
        missing = [hook for hook in self.hooks if not jobs.are_complete(self.jobs(hook))]
        done = [line for hook in missing for line in self._file(hook).add_gate(shared=False)]
        return done + self.registered(f"{self.config}/") if missing else []

    def unregister(self) -> list[str]:
        return [line for hook in self.hooks for line in self._file(hook).remove_gate()]

    def _file(self, hook: HookFile) -> HookFile:
        return HookFile(self.repo, self.repo.path(f"{self.config}/_"), hook.name, husky=True)


def _folders_in_scripts(repo: Repository, package: str) -> list[str]:
    """The folders in which installing a package sets Husky up."""
    try:
        text = read(repo.path(package)).removeprefix("\ufeff")
        package_scripts = msgspec.json.decode(os.fsencode(text), type=_Package).scripts
    except (msgspec.DecodeError, UnicodeDecodeError):  # npm cannot install it either.
        return []
    folders = []
    for name in _INSTALL_SCRIPTS:
        script = str(package_scripts.get(name, ""))
        command = _COMMAND.search(script)
        if command and _reaches_root(posixpath.dirname(package), script[: command.start()]):
            folders.append(posixpath.normpath(command[1] or _DEFAULT_FOLDER))
    return folders


def _reaches_root(folder: str, script: str) -> bool:
    """Whether a script that starts in a folder may end up at the root of the repository."""
    for target in _CD.findall(script):
        if target.startswith(("$", "`")):  # Such as `$(git rev-parse --show-toplevel)`.
            return True
        folder = posixpath.join(folder, target)
    return posixpath.normpath(folder) == "."


def _mentioned_subfolders(repo: Repository) -> list[str]:
    """The tracked `.husky` folders below the root whose path is in a file, such as a Makefile.

    One that nothing mentions belongs to a project that was copied in, and Husky never uses it.
    """
    files = tracked_files(repo, [f"*/{_DEFAULT_FOLDER}/*"])
    return [
        folder
        for folder in dict.fromkeys(map(posixpath.dirname, files))
        if repo.attempt("grep", "--quiet", "-I", "--fixed-strings", "-e", folder).code == 0
    ]
