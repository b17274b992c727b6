"""Lefthook. Its config gets one `extends` entry, for a file of ours that lists the hooks.

The jobs are scripts, since Lefthook skips a `run` job when it sees no changed files, as in the push
of a branch that is not checked out.
"""

import contextlib
import glob
import os
import posixpath
import re
import shutil
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from openlore_gov.foundation import documents
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.interfaces.setup import hook_scripts as scripts
from openlore_gov.interfaces.setup.hook_files import HookFile, read
from openlore_gov.interfaces.setup.hook_managers import jobs
from openlore_gov.interfaces.setup.hook_managers.base import REMEDY, HookManager, first_file
from openlore_gov.interfaces.setup.hook_managers.config_files import (
    ConfigFile,
    as_list,
    as_table,
    yaml_text,
)
from openlore_gov.interfaces.setup.hook_managers.jobs import Job

_EXTENSION = ".lefthook/openlore.yml"
_SCRIPT = "openlore.sh"
_HEADER = "# Written by `openlore-gov hooks install`, which replaces this file.\n"
_CONDITIONS = ("skip", "only")
_FILE_FILTERS = ("glob", "files", "exclude", "file_types", "root")

Settings = dict[str, Any]


def _names(stem: str) -> list[str]:
    """The names that a config may have, in the order in which Lefthook tries them."""
    return [
        f"{start}{stem}.{extension}"
        for extension in ("yml", "yaml", "json", "jsonc", "toml")
        for start in ("", ".", ".config/")
    ]


class Lefthook(HookManager):
    name = "Lefthook"
    signature = "call_lefthook"

    @classmethod
    def find_configs(cls, repo: Repository, hooks: list[HookFile]) -> list[str]:
        chosen = os.environ.get("LEFTHOOK_CONFIG", "")
        return first_file(repo, [chosen, *_names("lefthook"), *_names("lefthook-local")])

    def jobs(self, hook: HookFile) -> list[Job]:
        return [job for _, job in self._named_jobs(hook.name)]

    def erases(self, hook: HookFile) -> bool:
        return hook.name in self._settings or self.wrote(hook)

    def advice(self, hook: HookFile) -> str:
        if self.config is None:
            return f"Set LEFTHOOK_CONFIG to its config file. {REMEDY}"
        for name, job in self._named_jobs(hook.name):
            if name == _SCRIPT:
                return f"In its config, {job.flaw}. Keep that setting to your own jobs."
        return REMEDY

    def startup_problem(self, hook: HookFile) -> str:
        """Lefthook's hook passes silently when it cannot find the program, so we look for it."""
        places = [
            os.environ.get("LEFTHOOK_BIN", ""),
            "lefthook",
            self.repo.path("node_modules/.bin/lefthook"),
            *re.findall(r"elif (.+) -h ", hook.entry_text),
        ]
        if self._settings.get("lefthook") or any(map(shutil.which, places)):
            return ""
        return f"Lefthook was not found. Install it, or for the gate alone: {REMEDY.lower()}"

    def register(self) -> list[str]:
        wanted = [hook.name for hook in self.hooks if self._needs_our_job(hook)]
        if self.config is None or not wanted:
            return []
        files = {
            _EXTENSION: _HEADER + yaml_text({name: self._our_settings(name) for name in wanted})
        }
        for name in wanted:
            files[self._script(name)] = scripts.with_gate(scripts.SHEBANG, name, shared=False)
        stale = [path for path, text in files.items() if read(self.repo.path(path)) != text]
        for path in reversed(stale):  # The scripts are there before anything names them.
            data, is_script = files[path].encode(), path != _EXTENSION
            documents.write_atomically(self.repo.path(path), data, executable=is_script)
        config = ConfigFile(self.repo, self.config)
        if _EXTENSION not in as_list(config.settings.get("extends")):
            config.add("extends", _EXTENSION)
        elif not stale:
            return []
        folders = dict.fromkeys([posixpath.dirname(_EXTENSION), self._source_dir])
        return self.registered(self.config, *(f"{folder}/" for folder in folders))

    def unregister(self) -> list[str]:
        done = []
        if self.config:
            config = ConfigFile(self.repo, self.config)
            if _EXTENSION in as_list(config.settings.get("extends")):
                config.remove("extends", _EXTENSION)
                done.append(f"Removed the gate from {self.config}.")
        for path in [_EXTENSION, *(self._script(hook.name) for hook in self.hooks)]:
            file = self.repo.path(path)
            text = read(file)
            is_our_script = scripts.has_gate(text) and scripts.without_gate(text) == scripts.SHEBANG
            if is_our_script or text.startswith(_HEADER.strip()):
                os.unlink(file)
                with contextlib.suppress(OSError):  # It holds the user's scripts too.
                    os.removedirs(os.path.dirname(file))
        return done

    def _our_settings(self, hook: str) -> Settings:
        if hook not in scripts.WITH_INPUT:
            return {"scripts": {_SCRIPT: {"runner": "sh"}}}
        ours: Settings = {"scripts": {_SCRIPT: {"runner": "sh", "use_stdin": True}}}
        # Of the jobs that run at the same time, some versions give the input to only one.
        others = _entries(as_table(self._settings.get(hook)), {})
        if any(entry.get("use_stdin") and entry["name"] != _SCRIPT for entry in others):
            ours["parallel"] = False
        return ours

    def _needs_our_job(self, hook: HookFile) -> bool:
        named = list(self._named_jobs(hook.name))
        if any(name == _SCRIPT and job.probe for name, job in named):
            return True
        # Listing a hook would make Lefthook put the user's own file out of use.
        if hook.has_other_lines and not self.erases(hook):
            return False
        return not jobs.are_complete([job for _, job in named])

    @cached_property
    def _settings(self) -> Settings:
        """The config with what it extends and the local file, merged as Lefthook merges them."""
        settings: Settings = {}
        seen: set[str] = set()

        def include(path: str) -> None:
            if path not in seen:
                seen.add(path)
                file_settings = ConfigFile(self.repo, path).settings
                _merge(settings, file_settings)
                for pattern in as_list(file_settings.get("extends")):
                    for extended in sorted(glob.glob(str(pattern), root_dir=self.repo.root)):
                        include(extended)

        if self.config:
            include(self.config)
        for path in first_file(self.repo, _names("lefthook-local")):
            include(path)
        return settings

    @property
    def _source_dir(self) -> str:
        return posixpath.normpath(str(self._settings.get("source_dir") or ".lefthook"))

    def _script(self, hook: str, name: str = _SCRIPT) -> str:
        return posixpath.join(self._source_dir, hook, name)

    def _named_jobs(self, hook: str) -> Iterator[tuple[str, Job]]:
        settings = as_table(self._settings.get(hook))
        for entry in _entries(settings, settings):
            if "script" in entry:
                source = self._script(hook, str(entry["script"]))
                text = read(self.repo.path(source))
            else:
                source, text = self.config or "", str(entry.get("run"))
            block = scripts.with_gate(scripts.SHEBANG, hook, shared=False)
            if text.replace("\r\n", "\n") == block:
                calls = [Job(source, probe=("sh", self.repo.path(source)))]
            else:
                calls = jobs.in_shell(self.repo, text, hook, source)
            for job in calls:
                yield entry["name"], replace(job, flaw=job.flaw or _flaw(hook, entry))


def _entries(group: Settings, above: Settings) -> Iterator[Settings]:
    """Each job, command and script, with the settings that it inherits."""
    listed = [as_table(job) for job in as_list(group.get("jobs"))]
    for name, command in as_table(group.get("commands")).items():
        listed.append({"name": name} | as_table(command))
    for name, script in as_table(group.get("scripts")).items():
        listed.append({"script": name} | as_table(script))
    keys = (*_CONDITIONS, *_FILE_FILTERS, "exclude_tags")
    inherited = {key: above[key] for key in keys if above.get(key)}
    for job in listed:
        entry = {"name": job.get("script", "")} | job | inherited
        if "group" in job:
            yield from _entries(as_table(job["group"]), entry)
        else:
            yield entry


def _flaw(hook: str, entry: Settings) -> str:
    is_command = "script" not in entry
    for key in (*_CONDITIONS, *_FILE_FILTERS) if is_command else _CONDITIONS:
        if entry.get(key):
            return f"`{key}` lets Lefthook skip the {hook} gate"
    labels = [entry["name"], *as_list(entry.get("tags"))]
    if any(label in as_list(entry.get("exclude_tags")) for label in labels):
        return f"`exclude_tags` makes Lefthook skip the {hook} gate"
    if is_command and hook == "pre-push":
        return "Lefthook skips a `run` job on some pushes"
    if hook in scripts.WITH_INPUT and not entry.get("use_stdin"):
        return f"`use_stdin` is off, so the {hook} gate gets no input"
    return ""


def _merge(settings: Settings, more: Settings) -> None:
    for key, value in more.items():
        if isinstance(value, dict):
            settings[key] = dict(as_table(settings.get(key)))  # A YAML alias may share it.
            _merge(settings[key], value)
        elif key == "jobs":
            merged = [dict(as_table(job)) for job in as_list(settings.get(key))]
            named = {job["name"]: job for job in merged if "name" in job}
            for job in map(as_table, as_list(value)):
                if job.get("name") in named:
                    _merge(named[job["name"]], job)
                else:
                    merged.append(job)
            settings[key] = merged
        else:
            settings[key] = value
