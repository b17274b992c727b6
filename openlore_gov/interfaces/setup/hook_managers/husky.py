"""Husky, before it has been run in this clone.

It will point `core.hooksPath` at its own folder, so the gate goes into its committed files too.
Once it has, those are the hook files, and there is nothing more to do.
"""

import os
import re

from openlore_gov.interfaces.setup import hook_scripts as scripts
from openlore_gov.interfaces.setup.hook_files import HookFile, read
from openlore_gov.interfaces.setup.hook_managers import jobs
from openlore_gov.interfaces.setup.hook_managers.base import HookManager
from openlore_gov.interfaces.setup.hook_managers.jobs import Job

_INSTALL_SCRIPT = re.compile(
    r'"(?:prepare|postinstall)"\s*:\s*"(?:[^"]*[ (&;])?husky(?: install)?(?: +([\w./-]+))? *["|&;)]'
)


class Husky(HookManager):
    name = "Husky"

    def find_config(self) -> str | None:
        script = _INSTALL_SCRIPT.search(read(self.repo.path("package.json")))
        folder = os.path.normpath((script and script[1]) or ".husky")
        path, hook = self.repo.path(folder), self.hooks[0]
        if hook.is_huskys or os.path.dirname(hook.path) == path or folder.startswith(".."):
            return None
        return folder if script or os.path.isdir(path) else None

    def wrote(self, hook: HookFile) -> bool:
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
