"""How git's hooks, and the programs that manage them, are switched off."""

import re

from openlore_gov.learnings.guard import gate_jobs
from openlore_gov.learnings.guard.calls import Call
from openlore_gov.learnings.guard.shell import Command

_MANAGERS = ("pre-commit", "prek", "husky", "lefthook", "simple-git-hooks", "overcommit", "hk")
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_NO = ("0", "false", "no", "off")
_OFF_IF_NO = ("HUSKY", "LEFTHOOK", "HK")
_OFF_IF_SET = (
    "HUSKY_SKIP_HOOKS",
    "LEFTHOOK_CONFIG",
    "SKIP_SIMPLE_GIT_HOOKS",
    "HK_SKIP_HOOKS",
    "HK_SKIP_HOOK",
    "HK_FILE",
    "OVERCOMMIT_DISABLE",
    "OVERCOMMIT_DISABLED",
    "OPENLORE_HOOK_PROBE",
)
# Each of these holds a list of jobs to skip.
_SKIP_LISTS = ("SKIP", "PREK_SKIP", "LEFTHOOK_EXCLUDE", "HK_SKIP_STEPS", "HK_SKIP_STEP")
# Paths are in lower case.
OUR_SCRIPT = re.compile(r"(?:^|/)\.?lefthook(?:-local)?/[^/]+/openlore[^/]*$")
# Files that hold the gate's entry among the user's own.
SHARED_FILE = re.compile(
    r"(?:^|/)(?:\.?lefthook(?:-local)?\.(?:ya?ml|toml|jsonc?)|\.pre-commit-config\.ya?ml|prek\.toml"
    r"|\.?simple-git-hooks\.\w+|package\.json|\.overcommit\.yml|hk(?:\.local)?\.pkl|\.husky/[^/]+)$"
)
FOLDERS = (".lefthook", ".lefthook-local", ".husky")


def switches(command: Command) -> list[str]:
    """The variables that a command sets which keep a hook manager from running the gate."""
    names = []
    for name, value in command.environment.items():
        if name in _OFF_IF_NO:
            is_off = value.lower() in _NO
        elif name in _SKIP_LISTS:
            is_off = gate_jobs.includes_gate(value, command.folder)
        else:
            is_off = name in _OFF_IF_SET and value not in ("", "0")
        if is_off:
            names.append(name)
    return names


def is_switch(name: str, value: str | None) -> bool:
    """Whether giving a git setting this value switches hooks off.

    The name is of a setting or a section, in lower case. A value of None means that it is removed.
    """
    if name in ("core.hookspath", "core") or re.fullmatch(r"hk\.skip(?:step|hook)s?", name):
        return value is not None or name.startswith("core")
    if re.fullmatch(r"hook\..+\.enabled", name):
        return value is not None and value.lower() in (*_NO, "")
    return name.startswith(("hook.openlore", "hook.hk-", "hook.lefthook", "hook.prek"))


def removes_manager(call: Call) -> bool:
    if call.program in _MANAGERS:
        is_short = call.program == "overcommit" and "-u" in call.flags
        return "uninstall" in call.positional[:1] or "--uninstall" in call.flags or is_short
    is_removal = call.verb in ("uninstall", "remove", "rm", "un")
    is_named = any(each in _MANAGERS for each in call.positional)
    return call.program in _PACKAGE_MANAGERS and is_removal and is_named
