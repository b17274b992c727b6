"""The rules that hold in every repository. They keep the hooks, reviews and guard in force."""

import os
import re
import shlex

from openlore_gov.foundation import config, globs
from openlore_gov.foundation.actors import AGENT_VARIABLES
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.learnings.guard import hook_managers, paths
from openlore_gov.learnings.guard.calls import Call
from openlore_gov.learnings.guard.tool_calls import Edit
from openlore_gov.learnings.guard.wrappers import CLEARED
from openlore_gov.specs import rule_matching

HOOKS, REVIEW, GUARD = "keep-hooks", "person-reviews", "keep-guard"
STATEMENTS = {
    HOOKS: "Git's hooks are not skipped or switched off. Fix what they report.",
    REVIEW: "Approving a decision or reviewing a learning is for a person.",
    GUARD: "The guard and its rules are changed by a person.",
}

_RUN_HOOKS = ("commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert")
# These commit or push through git, which then runs the hooks.
_COMMITTERS = ("npm", "pnpm", "yarn", "bun", "cz", "git-cz", "lerna", "gh")
_COMMANDS = ("decisions", "learnings", "guard", "hooks", "disconnect", "agent")
_REVIEWING = ("approve", "review", "decline", "forget", "edit", "supersede", "promote")
_ALL_OFF = r'disableAllHooks"\s*:\s*true'
_OUR_FILES_IN_GIT = (
    "config",
    "config.worktree",
    "refs/openlore",
    "openlore/private",
    "openlore/guard.json",
    "openlore/guard-override.json",
)
_OUR_FILES = (rule_matching.FILE, ".opencode/plugins/openlore.js")
_HOST_FOLDERS = (".claude", ".gemini", ".codex", ".cursor")
_SETTINGS = ("settings.json", "settings.local.json", "hooks.json")
_HOST_SETTINGS = rf"(?:^|/)(?:{'|'.join(_HOST_FOLDERS)})/(?:settings(?:\.local)?|hooks)\.json$"


def broken_by_call(call: Call, agents_approve: bool) -> str:
    """The id of the built-in rule that a command breaks, or an empty string."""
    if call.is_trial:
        return ""
    if call.program == "git":
        return _git(call)
    if call.program == "openlore" and "-h" not in call.flags:
        return _openlore(call, agents_approve)
    words = {call.program, *call.positional[:2]}
    commits = call.program in _COMMITTERS and words & {"commit", "version", "cz", "git-cz", "sync"}
    if commits and hook_managers.switches(call.command):
        return HOOKS
    return HOOKS if hook_managers.removes_manager(call) else ""


def quote(call: Call) -> str:
    """A command as a message shows it: with the variables that can break a rule, and no others."""
    words: list[str] = []
    switches = hook_managers.switches(call.command)
    for name, value in call.command.environment.items():
        if name == CLEARED:
            words.insert(0, "env -i")
        elif name in AGENT_VARIABLES and not value:
            words.append(f"{name}=")
        elif name in switches or name.startswith("GIT_CONFIG_"):
            words.append(f"{name}={shlex.quote(value)}")
    return " ".join([*words, *call.command.words])


def broken_by_edit(edit: Edit, path: str, repo: Repository) -> str:
    """The id of the built-in rule that an edit breaks, or an empty string.

    `path` is relative to the repository, and may lead out of it. Letter case does not count.
    """
    path = path.lower()

    def reaches(file: str) -> bool:
        return globs.matches(file, path) or (edit.is_removal and globs.matches(path, file))

    def from_root(file: str) -> str:
        return paths.relative(file, repo.root).lower()

    if reaches(from_root(f"{repo.common_dir}/hooks")):
        return "" if edit.is_removal and path.endswith(".sample") else HOOKS
    in_git = (from_root(f"{repo.common_dir}/{name}") for name in _OUR_FILES_IN_GIT)
    if any(map(reaches, (*in_git, *_OUR_FILES))) or f"/{path}".endswith(f"/{rule_matching.FILE}"):
        return GUARD
    if f"/{path}".endswith(f"/{config.PATH}"):
        before, after = map(_policy, edit.texts())
        return GUARD if before != after else ""
    if edit.is_removal and os.path.basename(path) in _HOST_FOLDERS:
        files = (Edit(os.path.join(edit.path, name)) for name in _SETTINGS)
        return GUARD if any(map(_removes_our_entry, files)) else ""
    if re.search(_HOST_SETTINGS, path):
        was_off, is_off = (bool(re.search(_ALL_OFF, each)) for each in edit.texts())
        return GUARD if _removes_our_entry(edit) or (is_off and not was_off) else ""
    hooks_path = os.path.expanduser(repo.settings.get("core.hookspath", "")).removesuffix("/_")
    is_hook = bool(hooks_path) and reaches(from_root(repo.path(hooks_path)))
    return HOOKS if _unregisters_gate(edit, path, is_hook) else ""


def _unregisters_gate(edit: Edit, path: str, is_hook: bool) -> bool:
    if hook_managers.OUR_SCRIPT.search(path):
        return True
    if is_hook or not set(path.split("/")).isdisjoint(hook_managers.FOLDERS):
        if os.path.isdir(edit.path):
            files = map(Edit, paths.files_in(edit.path))
            return edit.is_removal and any(map(_removes_our_entry, files))
        return _removes_our_entry(edit)
    if not hook_managers.SHARED_FILE.search(path):
        return False
    before, after = edit.texts()
    if path.endswith("package.json"):  # Commands often rewrite it, with text that is not known.
        is_known = bool(after) or edit.is_removal
        return is_known and after.count(" hooks run ") < before.count(" hooks run ")
    return _removes_our_entry(edit)


def _removes_our_entry(edit: Edit) -> bool:
    """Whether the file mentions our program less often after the edit."""
    before, after = edit.texts()
    return after.count("openlore") < before.count("openlore")


def _git(call: Call) -> str:
    if call.verb == "config":
        return _git_config(call)
    if call.verb in _RUN_HOOKS and _skips_hooks(call):
        return HOOKS
    names = [each.lower() for each in call.operands[1:]]
    if call.verb == "push" and call.flags & {"--delete", "--force"}:
        return GUARD if any("refs/openlore" in each for each in names) else ""
    if call.verb == "push":
        return GUARD if any(each.startswith(":refs/openlore") for each in names) else ""
    writes_ref = call.verb in ("update-ref", "symbolic-ref")
    return GUARD if writes_ref and any("refs/openlore" in each for each in names) else ""


def _skips_hooks(call: Call) -> bool:
    if call.flags & {"--abort", "--quit"}:
        return False
    environment = call.command.environment
    if "--no-verify" in call.flags or hook_managers.switches(call.command):
        return True
    settings = dict(call.settings)
    for name, value in environment.items():
        if name.startswith("GIT_CONFIG_KEY_"):
            settings[value.lower()] = environment.get(name.replace("KEY", "VALUE"), "")
        elif name == "GIT_CONFIG_PARAMETERS":
            settings |= re.findall(r"([\w.-]+)'?='?([^']*)", value.lower())
    return any(
        hook_managers.is_switch(name, value) or _is_our_setting(name)
        for name, value in settings.items()
    )


def _git_config(call: Call) -> str:
    words = call.positional[1:]
    actions = {flag.lstrip("-") for flag in call.flags}
    if words and words[0] in ("get", "list", "set", "unset", "remove-section", "rename-section"):
        actions.add(words[0])
        words = words[1:]
    if not words or any(each.startswith(("get", "list")) for each in actions):
        return ""
    is_removal = any(each.startswith(("unset", "remove", "rename")) for each in actions)
    if not is_removal and len(words) < 2:  # It only reads.
        return ""
    name = words[0].lower()
    if _is_our_setting(name):
        return GUARD
    return HOOKS if hook_managers.is_switch(name, None if is_removal else words[1]) else ""


def _is_our_setting(name: str) -> bool:
    return re.match(r"openlore(?:$|\.(?!defaultbranch))", name) is not None


def _openlore(call: Call, agents_approve: bool) -> str:
    # Before the command there may be the value of an option.
    start = next((at for at, each in enumerate(call.operands[:2]) if each in _COMMANDS), 0)
    verb, action, more = [*call.operands[start:], "", "", ""][:3]
    environment = call.command.environment
    if any(environment.get(name) == "" for name in (CLEARED, *AGENT_VARIABLES)):
        return REVIEW  # Without these variables, the agent would be taken for a person.
    if verb == "decisions":
        approves = "--approve" in call.flags or action == "review"
        return REVIEW if approves and not agents_approve else ""
    if verb == "learnings":
        if action == "review" and "--json" in call.flags:  # It only lists.
            return ""
        is_switch = action == "mode" and (bool(more) or "--use-llm" in call.flags)
        return REVIEW if action in _REVIEWING or is_switch or "--clear" in call.flags else ""
    if verb == "guard":
        if action == "starter":  # Without the flag, it only lists them in an agent's shell.
            return GUARD if call.flags & {"--yes", "-y"} else ""
        return GUARD if action in ("override", "allow") or (action == "mode" and more) else ""
    if (verb, action) == ("hooks", "uninstall") or "--uninstall-hook" in call.flags:
        return HOOKS
    return GUARD if verb in ("disconnect", "agent") or "--uninstall" in call.flags else ""


def _policy(text: str) -> str:
    """A config's settings for the guard and for reviews. An unreadable one has the defaults."""
    try:
        settings = config.parse(text, config.PATH)
    except OpenloreError:
        settings = config.Config()
    learnings = settings.policy.learnings
    return repr([settings.guard, learnings, settings.trust, settings.decisions.agent_approval])
