"""Reading and editing the hook managers' configs, in each of their names and syntaxes."""

import json
import re
import shutil

import pytest

from openlore_gov.foundation.git.repository import Repository
from openlore_gov.gates.hooks import HOOKS
from openlore_gov.interfaces.setup import hook_managers, hooks
from openlore_gov.interfaces.setup.hook_files import HookFile
from openlore_gov.interfaces.setup.hook_managers import jobs

RUN = "openlore-gov hooks run"
OWN_JOB = "pre-commit:\n  jobs:\n    - run: |\n        echo own"
OWN_REPO = "- repo: local\n  hooks:\n  - {id: a, name: a, entry: 'true', language: system}\n"
OWN_TABLE = 'hooks = [{id = "a", name = "a", entry = "true", language = "system"}]'
CONFIGS = [
    ("lefthook.yml", f"# Ours.\n{OWN_JOB}\n# The end.\n"),
    ("lefthook.yml", OWN_JOB),
    ("lefthook.yml", f"{OWN_JOB}\n".replace("\n", "\r")),
    ("lefthook.yml", "# Nothing yet.\n"),
    ("lefthook.yaml", f"\ufeff---\n{OWN_JOB}\n".replace("\n", "\r\n")),
    (".lefthook.yml", f"extends:\n- more.yml # Why.\n\n{OWN_JOB}\n"),
    (".lefthook.yaml", "extends: [more.yml]\nsource_dir: tools/hooks/\n"),
    (".config/lefthook.yml", "pre-commit: &all\n  jobs: [{run: 'true'}]\npre-push: *all\n"),
    ("lefthook-local.yml", '{"colors": false}\n'),
    ("lefthook.toml", '# Ours.\n[[pre-commit.jobs]]\nrun = "true"\n'),
    (".lefthook.toml", 'extends = ["more.yml"] # Why.\n'),
    ("lefthook.json", '{\n\t"colors": false\n}\n'),
    ("lefthook.jsonc", '{\n  // Why.\n  "extends": ["more.yml"]\n}'),
    (".pre-commit-config.yaml", "repos: []\n"),
    (".pre-commit-config.yaml", f"repos:\n{OWN_REPO}\n# Why.\nfail_fast: true"),
    (".pre-commit-config.yml", f"\ufeffrepos:\n{OWN_REPO}".replace("\n", "\r\n")),
    (".pre-commit-config.yaml", '{"repos": [{"repo": "local", "hooks": []}]}'),
    ("prek.toml", f'# Ours.\n[[repos]]\nrepo = "local"\n{OWN_TABLE}\n# The end.\n'),
    ("prek.toml", f'[[repos]]\r\nrepo = "local"\r\n{OWN_TABLE}'),
    ("prek.toml", f'repos = [{{repo = "local", {OWN_TABLE}}}]\n'),
    ("prek.toml", "repos = []\n"),
    ("package.json", '{\r\n  "simple-git-hooks": {\r\n    "pre-push": "echo ✓"\r\n  }\r\n}'),
    ("package.json", '\ufeff{"simple-git-hooks": {}}'),
    (".simple-git-hooks.json", '{ "commit-msg": "true", "preserveUnused": true }\n'),
    ("simple-git-hooks.cjs", "module.exports = {\n  // Why.\n  'pre-push': 'echo \\'a\\'',\n};\n"),
    (".simple-git-hooks.mjs", 'export default { "pre-commit": `echo "a"` }\n'),
]


def opened(repo):
    return Repository.discover(str(repo.path))


def managers(repo):
    git = opened(repo)
    return hook_managers.in_use(git, [HookFile(git, git.path(".git/hooks"), x) for x in HOOKS])


def inactive(repo):
    return {x.name: x.detail for x in hooks.statuses(opened(repo)) if not x.is_active}


def hooks_that_reach_the_gate(repo, path):
    """As the manager itself reads the config."""
    if "lefthook" in path and shutil.which("lefthook"):
        merged = json.loads(repo.sh("lefthook dump --format json"))
        return [x for x in HOOKS if "openlore.sh" in merged[x]["scripts"]]
    if "pre" in path:
        listed = json.loads(repo.sh("prek list --output-format json 2>/dev/null"))
        stages = [x for each in listed if "openlore" in each["id"] for x in each["stages"]]
        return [x for x in HOOKS if x in stages]
    if "lefthook" not in path and shutil.which("simple-git-hooks"):
        repo.sh("simple-git-hooks")
        return [x for x in HOOKS if f'" hooks run {x} -- "$@"' in repo.read(f".git/hooks/{x}")]
    return pytest.skip("the manager is not installed")


@pytest.mark.parametrize(("path", "text"), CONFIGS)
def test_registering_is_understood_by_the_manager_and_undone_byte_for_byte(repo, path, text):
    repo.write({path: text.encode(), "more.yml": "colors: false\n"}).stage()
    (manager,) = managers(repo)
    assert "Registered" in manager.register()[0]
    assert managers(repo)[0].register() == []
    registered = repo.read(path)
    assert "\r\n" not in text or registered.count("\n") == registered.count("\r\n")
    if not text.startswith('\ufeff{"simple'):  # It cannot read this itself.
        assert hooks_that_reach_the_gate(repo, path) == list(HOOKS)
    managers(repo)[0].unregister()
    assert repo.read(path) == text
    assert repo.sh("git status --short --untracked-files=all | grep -c '^??' || :") == "0\n"


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        ("lefthook.yml", "pre-commit: [\n", "lefthook.yml:2: invalid YAML"),
        ("lefthook.toml", "a =\n", "lefthook.toml:1: invalid TOML"),
        ("lefthook.yml", "extends: a.yml\npre-commit: {}\n", "write `extends` as a list"),
        ("simple-git-hooks.js", "module.exports = { ...require('a') }", "begin the command of"),
        (".overcommit.yml", "PreCommit: {}\n", "[openlore-gov, hooks, run, pre-commit]"),
        ("hk.pkl", 'hooks { ["pre-commit"] {} }', f'check = "{RUN} pre-commit"'),
    ],
)
def test_a_config_that_cannot_be_edited_is_left_alone_and_not_called_safe(repo, path, text, said):
    repo.write({path: text})
    assert said in repo.sh("openlore hooks install", code=2)
    assert repo.read(path) == text


@pytest.mark.parametrize(
    ("local", "cause"),
    [
        ("pre-commit: {skip: [merge]}", "`skip`"),
        ("pre-commit: {scripts: {openlore.sh: {only: [{ref: main}]}}}", "`only`"),
        ("pre-commit: {exclude_tags: [openlore.sh]}", "`exclude_tags`"),
        ("pre-push: {scripts: {openlore.sh: {use_stdin: false}}}", "`use_stdin`"),
    ],
)
def test_a_lefthook_setting_that_skips_the_gate_is_named(repo, local, cause):
    repo.write({"lefthook.yml": OWN_JOB, "lefthook-local.yml": local})
    managers(repo)[0].register()
    (manager,) = managers(repo)
    (threat,) = filter(None, map(manager.threat, manager.hooks))
    assert cause in threat


def prepare(script):
    return {"scripts": {"prepare": script}}


@pytest.mark.parametrize(
    ("files", "configs"),
    [
        ({"package.json": prepare("husky || true")}, [".husky"]),
        ({"package.json": prepare("npx husky@8 install 'tools/hooks' 2>&1")}, ["tools/hooks"]),
        ({"a/b/package.json": prepare("cd ../.. && husky ./a/b/hooks/")}, ["a/b/hooks"]),
        ({"a/package.json": prepare("cd $(git rev-parse --show-toplevel); husky")}, [".husky"]),
        ({"a/.husky/pre-commit": "lint\n", "Makefile": "x:\n\tnpx husky a/.husky\n"}, ["a/.husky"]),
        ({f"{x}/package.json": prepare(f"cd .. && husky {x}/h") for x in "ab"}, ["a/h", "b/h"]),
        ({"a/package.json": {}, "a/.simple-git-hooks.json": {}}, ["a/.simple-git-hooks.json"]),
        # Husky does nothing in a folder that is not the root.
        ({"copy/package.json": prepare("husky"), "copy/.husky/pre-commit": "lint\n"}, []),
        ({"copy/web/package.json": prepare("cd .. && husky web/.husky")}, []),
        ({"templates/app/package.json": {"simple-git-hooks": {}}}, []),
        ({"a/package.json": "{"}, []),
    ],
)
def test_configs_are_found_through_the_tracked_files(repo, files, configs):
    repo.write(files).stage()
    assert [manager.config for manager in managers(repo)] == configs


def test_doing_as_told_satisfies_overcommit_and_hk(repo):
    repo.write({".overcommit.yml": "", "hk.pkl": 'hooks { ["pre-push"] { steps { } } }'})
    overcommit, hk = managers(repo)
    told = [re.findall(r"`(.+?)`", overcommit.threat(hook)) for hook in overcommit.hooks]
    repo.write({".overcommit.yml": "".join("\n  ".join(each) + "\n" for each in told)})
    (step,) = [x for hook in hk.hooks for x in re.findall(r"`(.+?)`", hk.threat(hook))]
    repo.edit("hk.pkl", "{ }", f"{{\n{step}\n}}")
    hooks.install(opened(repo))
    assert inactive(repo) == {}


def test_the_framework_does_not_stage_the_users_own_edits(repo):
    repo.write({".pre-commit-config.yaml": "repos: []\n"}).commit()
    repo.write({".pre-commit-config.yaml": "fail_fast: true\nrepos: []\n"})
    managers(repo)[0].register()
    assert repo.sh("git diff --cached") == ""


@pytest.mark.parametrize(
    ("hook", "script", "works"),
    [
        ("pre-commit", f"{RUN} pre-commit", True),
        ("pre-commit", f"true && {RUN} pre-commit && false", True),
        ("pre-commit", f"{RUN} pre-commit || exit 1\nlint", True),
        ("pre-commit", f"set -eu\nif a; then\n exit 1\nfi\n{RUN} pre-commit\nlint", True),
        ("pre-commit", "exec python -m openlore_gov hooks run pre-commit\nlint", True),
        ("pre-push", f'{RUN} pre-push -- "$@"', True),
        ("post-commit", f"{RUN} post-commit; lint", True),
        ("pre-commit", f"# {RUN} pre-commit", False),
        ("pre-commit", f"{RUN} pre-commit\nlint", False),
        ("pre-commit", f"{RUN} pre-commit || true", False),
        ("pre-commit", f"{RUN} pre-commit | tee log", False),
        ("pre-commit", f"echo {RUN} pre-commit", False),
        ("pre-commit", f"exit 0\n{RUN} pre-commit", False),
        ("pre-commit", f"if a; then\n{RUN} pre-commit\nfi", False),
        ("pre-commit", f"/gone/{RUN} pre-commit", False),
        ("pre-commit", f"{RUN} post-commit", False),
        ("pre-push", f"{RUN} pre-push", False),
    ],
)
def test_which_calls_written_by_hand_work(repo, hook, script, works):
    assert jobs.are_complete(jobs.in_shell(opened(repo), script, hook, "file")) == works
