"""simple-git-hooks. It copies one command into each hook that it lists, and deletes the others.

The gate's call goes before the user's command. It names no file of the work tree, since the copy
also runs on branches that would lack the file.
"""

import json
import os
import posixpath
import re

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.gates.hooks import GATES
from openlore_gov.interfaces.setup.hook_files import HookFile, read
from openlore_gov.interfaces.setup.hook_managers import jobs
from openlore_gov.interfaces.setup.hook_managers.base import (
    REMEDY,
    HookManager,
    first_file,
    tracked_files,
)
from openlore_gov.interfaces.setup.hook_managers.config_files import read_text
from openlore_gov.interfaces.setup.hook_managers.jobs import Job
from openlore_gov.interfaces.setup.hook_managers.object_literal import ObjectLiteral
from openlore_gov.interfaces.setup.hook_scripts import WITH_INPUT

_NAME = "simple-git-hooks"
_PACKAGE = "package.json"
_FILES = [  # In the order in which it tries them.
    *(f"{dot}{_NAME}.{extension}" for dot in (".", "") for extension in ("cjs", "js", "mjs")),
    f".{_NAME}.json",
    f"{_NAME}.json",
]
_CHOSEN_FILE = re.compile(rf"\b{_NAME} +([\w./-]+\.(?:json|[cm]?js))\b")
_PACKAGE_KEY = re.compile(rf'"{_NAME}"\s*:\s*\{{')


class SimpleGitHooks(HookManager):
    name = _NAME
    signature = "SKIP_SIMPLE_GIT_HOOKS"

    @classmethod
    def find_configs(cls, repo: Repository, hooks: list[HookFile]) -> list[str]:
        """Any package may have a config, and installing that package writes the hooks."""
        packages = dict.fromkeys(["", *map(posixpath.dirname, tracked_files(repo, [_PACKAGE]))])
        configs = [config for folder in packages for config in _config_of(repo, folder)]
        return list(dict.fromkeys(configs))

    def jobs(self, hook: HookFile) -> list[Job]:
        source = self.config or hook.shown
        command = self._command(hook)
        if command == _alone(hook.name) or command.startswith(_prefix(hook.name)):
            return [Job(source, probe=jobs.PROGRAM_PROBE)]
        return jobs.in_shell(self.repo, command, hook.name, source)

    def erases(self, hook: HookFile) -> bool:
        config = self._plain_config()
        if config is None or hook.name in config:
            return True
        preserved = config.source_of("preserveUnused")
        return preserved != "true" and hook.name not in re.findall(r"[\w-]+", preserved)

    def is_started_by(self, hook: HookFile) -> bool:
        """Its hook is a copy of the config's command from its last run, and may be out of date."""
        return super().is_started_by(hook) and hook.entry_text.endswith(self._command(hook))

    def advice(self, hook: HookFile) -> str:
        if self._plain_config():
            return REMEDY
        return (
            f"In {self.config or 'its config'}, begin the command of {hook.name} with "
            f"{json.dumps(_prefix(hook.name))} and then run: npx {_NAME}"
        )

    def register(self) -> list[str]:
        if self.config is None:
            return []
        config = self._read(self.config)
        before = config.text
        for hook in reversed(self.hooks):
            # Listing a hook that is preserved would overwrite the user's own file.
            is_users = hook.has_other_lines and not self.erases(hook)
            if is_users or jobs.are_complete(self.jobs(hook)):
                continue
            if hook.name in config:
                config.add_prefix(hook.name, _prefix(hook.name))
            else:
                config.add(hook.name, _alone(hook.name))
        if config.text == before:
            return []
        documents.write_atomically(self.repo.path(self.config), config.text.encode())
        return self.registered(self.config)

    def unregister(self) -> list[str]:
        for hook in self.hooks:
            text = read(hook.entry)  # Another package's config may just have been unregistered.
            if self.signature not in text:
                continue
            rest = text.replace(_prefix(hook.name), "")
            if rest.endswith("\n" + _alone(hook.name)):
                os.unlink(hook.entry)
            else:
                documents.write_if_changed(hook.entry, os.fsencode(rest))
        if self.config is None or jobs.PROGRAM_SETTING not in read(self.repo.path(self.config)):
            return []
        config = self._read(self.config)
        for hook in self.hooks:
            if config.get(hook.name) == _alone(hook.name):
                config.remove(hook.name)
            elif config.get(hook.name).startswith(_prefix(hook.name)):
                config.remove_prefix(hook.name, _prefix(hook.name))
        documents.write_if_changed(self.repo.path(self.config), config.text.encode())
        return [f"Removed the gate from {self.config}."]

    def _read(self, path: str) -> ObjectLiteral:
        key = _NAME if posixpath.basename(path) == _PACKAGE else None
        config = ObjectLiteral(read_text(self.repo, path), path, key)
        for hook in self.hooks:
            config.get(hook.name)  # It raises for a command that is computed.
        return config

    def _plain_config(self) -> ObjectLiteral | None:
        """The config, or None if it was not found or is a program that we would have to run."""
        try:
            return self._read(self.config) if self.config else None
        except FileError:
            return None

    def _command(self, hook: HookFile) -> str:
        """A hook's command: from the config if that can be read, and else from the hook's file."""
        if config := self._plain_config():
            return config.get(hook.name)
        return hook.entry_text.partition('. "$SIMPLE_GIT_HOOKS_RC"\nfi\n')[2].lstrip("\n")


def _config_of(repo: Repository, folder: str) -> list[str]:
    """A list of the config that the package in a folder uses, or an empty list."""
    package = posixpath.join(folder, _PACKAGE)
    text = read(repo.path(package))
    names = [*_CHOSEN_FILE.findall(text), *_FILES]
    if _PACKAGE_KEY.search(text):
        names.append(_PACKAGE)
    return first_file(repo, (posixpath.normpath(posixpath.join(folder, name)) for name in names))


def _alone(hook: str) -> str:
    """The command of a hook for which the user has none."""
    return f'{jobs.PROGRAM} hooks run {hook} -- "$@"'


def _prefix(hook: str) -> str:
    """What goes before the user's command, which gets the same input."""
    call = _alone(hook) + (" || exit" if hook in GATES else "")
    if hook not in WITH_INPUT:
        return f"{call}; "
    return (
        f'openlore_input=$(cat); printf %s "$openlore_input" | {call}; '
        '[ -z "$openlore_input" ] || exec <<OPENLORE_INPUT\n$openlore_input\nOPENLORE_INPUT\n'
    )
