"""The managers whose config we do not edit. The user is told what to add.

overcommit's config is signed, and a person has to review each change. hk's is a program.
"""

import json
import re

from openlore_gov.foundation.git import hooks as git_hooks
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.interfaces.setup.hook_files import HookFile, read
from openlore_gov.interfaces.setup.hook_managers import jobs
from openlore_gov.interfaces.setup.hook_managers.base import HookManager, first_file
from openlore_gov.interfaces.setup.hook_managers.config_files import ConfigFile, as_list, as_table
from openlore_gov.interfaces.setup.hook_managers.jobs import Job
from openlore_gov.interfaces.setup.hook_scripts import WITH_INPUT

_HK_FILES = ("hk.pkl", ".config/hk.pkl")


class Overcommit(HookManager):
    name = "overcommit"
    signature = "OVERCOMMIT_DISABLE"

    @classmethod
    def find_configs(cls, repo: Repository, hooks: list[HookFile]) -> list[str]:
        return first_file(repo, [".overcommit.yml"])

    def erases(self, hook: HookFile) -> bool:
        return hook.name != "pre-merge-commit"  # It has no such hook.

    def is_started_by(self, hook: HookFile) -> bool:
        return super().is_started_by(hook) or self.signature in read(hook.kept)

    def jobs(self, hook: HookFile) -> list[Job]:
        if self.config is None:
            return []
        calls = []
        section = ConfigFile(self.repo, self.config).settings.get(_section(hook))
        for entry in map(as_table, as_table(section).values()):
            command = " ".join(map(str, as_list(entry.get("command"))))
            runs_always = entry.get("requires_files") is False and "include" not in entry
            if entry.get("enabled") and runs_always:
                calls += jobs.in_shell(self.repo, f'{command} "$@"', hook.name, self.config)
        return calls

    def advice(self, hook: HookFile) -> str:
        command = f"[openlore-gov, hooks, run, {hook.name}]"
        return (
            f"In .overcommit.yml, add under `{_section(hook)}:` "
            f"`Openlore: {{enabled: true, requires_files: false, command: {command}}}` "
            f"and then run: overcommit --sign && overcommit --sign {hook.name}"
        )


class Hk(HookManager):
    name = "hk"
    signature = "hk run"

    @classmethod
    def find_configs(cls, repo: Repository, hooks: list[HookFile]) -> list[str]:
        return first_file(repo, ["hk.local.pkl", ".config/hk.local.pkl", *_HK_FILES])

    def erases(self, hook: HookFile) -> bool:
        """From git 2.54, hk registers itself in git's config, and leaves other hooks alone."""
        is_listed = f'["{hook.name}"]' in self._text()
        return self.wrote(hook) or (is_listed and not self._is_in_git_config(hook))

    def is_started_by(self, hook: HookFile) -> bool:
        return super().is_started_by(hook) or self._is_in_git_config(hook)

    def jobs(self, hook: HookFile) -> list[Job]:
        """Only the exact step that we advise counts, as Pkl cannot be judged without running it."""
        is_there = "".join(_step(hook).split()) in re.sub(r"[\s;]", "", self._text())
        return [Job(self.config or "")] if is_there else []

    def advice(self, hook: HookFile) -> str:
        return (
            f'In {self.config or "hk.pkl"}, add to the steps of ["{hook.name}"] `{_step(hook)}` '
            "and then run: hk install"
        )

    def _is_in_git_config(self, hook: HookFile) -> bool:
        commands = git_hooks.configured(self.repo, hook.name).commands
        return self.repo.settings.get(f"hook.hk-{hook.name}.command") in commands

    def _text(self) -> str:
        """The config without comments. A local file replaces hk.pkl, unless it amends it."""
        text = read(self.repo.path(self.config)) if self.config else ""
        if re.search(r'^amends "[./]*hk\.pkl"', text, re.MULTILINE):
            for path in first_file(self.repo, _HK_FILES):
                text += read(self.repo.path(path))
        return re.sub(r"(?m)^\s*//.*|^\s*/\*(?s:.*?)\*/", "", text)


def _section(hook: HookFile) -> str:
    return hook.name.title().replace("-", "")


def _step(hook: HookFile) -> str:
    command = f"openlore-gov hooks run {hook.name}"
    if hook.name not in WITH_INPUT:
        return f'["openlore"] {{ check = {json.dumps(command)} }}'
    check = json.dumps(command + " -- {{ hook_args }}")
    return f'["openlore"] {{ check = {check} stdin = "{{{{ hook_stdin }}}}" }}'
