"""The gate under the real hook managers."""

import json
import os
import shutil
import sys

import pytest

from openlore_gov.foundation.git.repository import installed_version
from openlore_gov.gates.hooks import HOOKS
from openlore_gov.interfaces.setup import hook_scripts
from tests.repo import LOGIN

RUN = "openlore-gov hooks run"
OWN = "echo ran >> .git/own"
OWN_PUSH = "cat >> .git/own-input"
ALL_TYPES = "".join(f" -t {hook}" for hook in HOOKS)
FRAMEWORK_CONFIG = {
    ".pre-commit-config.yaml": f"""\
        default_stages: [pre-commit]
        repos:
          - repo: local
            hooks:
              - {{id: own, name: own, language: system, always_run: true, entry: sh -c '{OWN}'}}
        """
}
# The user's config, and the command by which the manager writes its hooks afresh.
MANAGERS = {
    "lefthook": (
        {
            "lefthook.yml": f"""\
                pre-commit:
                  commands:
                    own:
                      run: {OWN}
                pre-push:
                  parallel: true
                  jobs: [{{script: own.sh, runner: sh, use_stdin: true}}]
                """,
            ".lefthook/pre-push/own.sh": OWN_PUSH,
        },
        "lefthook install --force",
    ),
    "prek": (FRAMEWORK_CONFIG, f"prek install{ALL_TYPES}"),
    "pre-commit": (FRAMEWORK_CONFIG, f"pre-commit install{ALL_TYPES}"),
    "simple-git-hooks": (
        {"package.json": {"simple-git-hooks": {"pre-commit": OWN, "pre-push": OWN_PUSH}}},
        "simple-git-hooks",
    ),
    "husky": ({".husky/pre-commit": OWN + "\n", ".husky/pre-push": OWN_PUSH + "\n"}, "husky"),
}
WEB_HUSKY = {
    "web/package.json": {"scripts": {"prepare": "cd .. && husky web/.husky"}},
    "web/.husky/pre-commit": OWN + "\n",
}
needs_config_hooks = pytest.mark.skipif(installed_version() < (2, 54), reason="needs git 2.54")


def configure(repo, name, files=None):
    """Returns the command that runs the manager."""
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    repo.write(files or MANAGERS[name][0])
    repo.sh("chmod +x .lefthook/*/* 2>/dev/null || true")
    repo.commit()
    return MANAGERS[name][1]


def commit_quietly(repo):
    repo.sh("git add -A && git -c core.hooksPath=/dev/null commit -qnm x --allow-empty")


def gaps_in_commit(repo, **env):
    """How often a drifting commit is judged. It has to be stopped."""
    repo.edit(LOGIN, ">= 5", "> 5")
    output = repo.sh("git commit -am x", code=1, **env)
    repo.sh("git reset -q --hard")
    return output.count("warning[gap]")


def gaps_in_push(repo):
    """The drift is in the second ref, on a branch that is not checked out."""
    repo.sh("git branch -f clean && git switch -qC work")
    commit_quietly(repo.edit(LOGIN, ">= 5", "> 5"))
    repo.sh("git switch -q main")
    return repo.sh("git push origin clean work", code=1).count("warning[gap]")


def publish(repo):
    repo.sh("git init -q --bare ../origin.git && git remote add origin ../origin.git")
    repo.sh("git push -qu --no-verify origin main")


def details(repo, code):
    return {x["name"]: x for x in repo.json("openlore hooks status", code=code)["hooks"]}


@pytest.mark.parametrize("name", MANAGERS)
def test_the_gate_survives_a_manager_and_runs_once(shop, name):
    regenerate = configure(shop, name)
    before = shop.sh("git rev-parse HEAD").strip()
    shop.sh("openlore hooks install")  # The manager has not been run in this clone.
    commit_quietly(shop)
    assert os.path.dirname(sys.executable) not in shop.sh(f"git diff {before}")
    publish(shop)
    shop.sh(f"{regenerate} && rm -f .git/own && openlore hooks status")
    assert not (shop.path / ".git/own").exists()
    assert (gaps_in_commit(shop), gaps_in_push(shop)) == (1, 1)

    # Now both the hook files and the manager start the gate.
    shop.sh("openlore hooks install && rm -f .git/own .git/own-input")
    assert shop.sh("git status --short") == ""
    shop.edit(LOGIN, "Hello", "Hi").sh("git commit -am x")
    assert (shop.note(), shop.read(".git/own")) == ("Gate: passed", "ran\n")
    shop.sh("git switch -qc later clean && git commit --allow-empty -m y && git rebase -q main")
    assert shop.note() == "Gate: passed"
    shop.sh("git switch -q main && git push origin main later")
    if name not in ("prek", "pre-commit"):
        assert len(shop.read(".git/own-input").splitlines()) == 2
    assert (gaps_in_commit(shop), gaps_in_push(shop)) == (1, 1)

    shop.sh("openlore hooks uninstall")
    assert shop.sh(f"git diff --name-only {before}") == f"{LOGIN}\n"
    shop.edit(LOGIN, ">= 5", "> 5").sh("git commit -am x")


@pytest.mark.parametrize("name", ["lefthook", "prek", "simple-git-hooks"])
def test_init_registers_with_a_manager_that_has_been_run(shop, name, tmp_path):
    regenerate = configure(shop, name).replace("prek install", "prek install --force")
    shop.sh(f"{regenerate} && openlore init --yes && git commit -m adopt && {regenerate}")
    assert shop.sh("git status --short") == ""
    # As in a GUI client, which does not have our program on its PATH.
    others = [x for x in os.get_exec_path() if not shutil.which("openlore-gov", path=x)]
    bare_path = os.pathsep.join(others)
    assert gaps_in_commit(shop, PATH=bare_path) == 1

    teammate = shop.clone("teammate")
    teammate.sh(regenerate)
    assert gaps_in_commit(teammate) == 1
    status = details(teammate, 1 if name == "prek" else 0)["pre-commit"]
    assert status["detail"].lower().startswith(f"active through {name}")
    teammate.edit(LOGIN, "Hello", "Hi")
    assert "not found" in teammate.sh("git commit -am x", code=1, PATH=bare_path)
    if name == "prek":
        assert "only the first ref" in details(teammate, 1)["pre-push"]["detail"]
        in_ci = teammate.sh(f"{shutil.which('prek')} run --all-files", PATH=bare_path)
        assert "openlore-gov is not installed" in in_ci


@pytest.mark.parametrize("name", ["lefthook", "prek", "simple-git-hooks", "husky"])
def test_a_block_that_will_be_erased_is_reported_and_then_saved(shop, name):
    regenerate = configure(shop, name)
    if name == "prek":
        shop.sh(f"{regenerate} --git-dir .git")  # As files, on any git.
    for hook in HOOKS:
        file = shop.path / ".git/hooks" / hook
        text = file.read_text() if file.exists() else hook_scripts.SHEBANG
        file.write_text(hook_scripts.with_gate(text, hook, shared=False))
        file.chmod(0o755)
    status = details(shop, 1)["pre-commit"]
    assert not status["active"]
    assert name in status["detail"].lower()
    checks = json.loads(shop.sh("openlore doctor --json", code=None))
    assert {"name": "Hook pre-commit", "status": "warn", "detail": status["detail"]} in checks
    shop.sh("openlore hooks install")
    commit_quietly(shop)
    assert gaps_in_commit(shop) == 1
    shop.sh(regenerate)
    assert gaps_in_commit(shop) == 1


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("lefthook", {"lefthook.yml": f"pre-commit: {{jobs: [{{run: {RUN} pre-commit}}]}}\n"}),
        ("husky", {".husky/pre-commit": f"{RUN} pre-commit\n{OWN}\n"}),
        ("simple-git-hooks", {".simple-git-hooks.json": {"pre-commit": f"{RUN} pre-commit && :"}}),
        (
            "prek",
            {
                "prek.toml": f"""\
                    [[repos]]
                    repo = "local"
                    [[repos.hooks]]
                    id = "gate"
                    name = "gate"
                    language = "system"
                    entry = "{RUN} --framework --only drift pre-commit"
                    stages = ["pre-commit"]
                    always_run = true
                    pass_filenames = false
                    """
            },
        ),
    ],
)
def test_a_job_written_by_hand_counts_and_is_not_doubled(shop, name, files):
    regenerate = configure(shop, name, files).replace(ALL_TYPES, "")
    shop.sh(regenerate)
    status = details(shop, 1)
    assert [hook for hook in HOOKS if status[hook]["active"]] == ["pre-commit"]
    shop.sh("openlore hooks install")
    commit_quietly(shop)
    assert gaps_in_commit(shop) == 1
    shop.sh(f"{regenerate} && openlore hooks status")
    assert gaps_in_commit(shop) == 1


@pytest.mark.parametrize(
    ("name", "files", "command"),
    [
        ("husky", WEB_HUSKY, "cd .. && husky web/.husky"),
        (
            "simple-git-hooks",
            {"web/package.json": {"simple-git-hooks": {"pre-commit": OWN}}},
            "simple-git-hooks",
        ),
        ("prek", {"web/.pre-commit-config.yaml": "repos: []\n"}, "prek install"),
        ("pre-commit", {"web/.pre-commit-config.yaml": "repos: []\n"}, "pre-commit install"),
    ],
)
def test_the_gate_survives_a_manager_in_a_subfolder(shop, name, files, command):
    configure(shop, name, files)
    shop.sh("openlore hooks install")
    commit_quietly(shop)
    shop.sh(f"(cd web && {command}) && openlore hooks status")
    assert gaps_in_commit(shop) == 1
    if name in ("prek", "pre-commit"):  # Only `--force` drops our file, and the job is for that.
        shop.sh("openlore hooks install")
        commit_quietly(shop)
        shop.sh(f"cd web && {command} -f")
        assert gaps_in_commit(shop) == 1
    shop.sh("openlore hooks uninstall")
    assert shop.sh("grep -rl openlore web || true") == ""


def test_a_lefthook_run_job_does_not_count_for_a_push(shop):
    job = f"pre-push: {{jobs: [{{run: '{RUN} pre-push -- {{0}}', use_stdin: true}}]}}\n"
    regenerate = configure(shop, "lefthook", {"lefthook.yml": job})
    shop.sh(regenerate)
    assert "on some pushes" in details(shop, 1)["pre-push"]["detail"]
    shop.sh(f"openlore hooks install && {regenerate}")
    commit_quietly(shop)
    publish(shop)
    assert gaps_in_push(shop) == 1


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("lefthook", None),
        ("simple-git-hooks", {"simple-git-hooks.json": {"preserveUnused": ["post-commit"]}}),
    ],
)
def test_a_hook_that_the_manager_leaves_alone_is_not_handed_to_it(shop, name, files):
    regenerate = configure(shop, name, files)
    shop.write({".git/hooks/post-commit": "#!/bin/sh\ntouch .git/after\n"})
    shop.sh(f"chmod +x .git/hooks/post-commit && openlore hooks install && {regenerate}")
    shop.sh("openlore hooks status && git add -A && git commit -m x && test -e .git/after")
    assert shop.note() == "Gate: passed"


def test_a_merge_is_gated_through_lefthook(shop):
    regenerate = configure(shop, "lefthook")
    shop.sh(f"openlore hooks install && {regenerate}")
    commit_quietly(shop)
    shop.sh("git switch -qc work && git commit --allow-empty -m x && git switch -q main")
    shop.sh("git merge --no-ff -m merge work")
    assert shop.note() == "Gate: passed"


def test_a_second_run_judges_what_a_formatter_staged_in_between(hooked):
    with open(hooked.path / ".git/hooks/pre-commit", "a") as file:
        file.write(f"sed -i.bak 's/>= 5/> 5/' {LOGIN}; git add {LOGIN}\n{RUN} pre-commit\n")
    assert "warning[gap]" in hooked.sh("git commit --allow-empty -m x", code=1)


def test_a_run_that_got_no_input_does_not_stand_in_for_the_push_gate(published):
    hook = f'#!/bin/sh\n{RUN} pre-push -- "$@" </dev/null\n' + f'{RUN} pre-push -- "$@" || :\n' * 2
    published.write({".git/hooks/pre-push": hook + f'{RUN} pre-push -- "$@" <.git/input\n'})
    published.edit(".git/hooks/pre-push", "\n", "\ncat >.git/input; exec <.git/input\n")
    assert gaps_in_push(published) == 1


@needs_config_hooks
def test_probing_runs_no_hook_from_gits_config(shop):
    shop.sh(f"git config hook.own.command '{OWN}'")
    for hook in HOOKS:
        shop.sh(f"git config --add hook.own.event {hook}")
    shop.sh("openlore hooks install && openlore hooks status && test ! -e .git/own")


@needs_config_hooks
def test_the_gate_in_gits_config_counts_and_is_not_doubled(shop):
    for hook in ("pre-commit", "post-commit", "pre-push"):
        shop.sh(f"git config hook.gate-{hook}.command '{RUN} {hook} --'")
        shop.sh(f"git config hook.gate-{hook}.event {hook}")
    shop.sh("git config hook.gate-pre-push.enabled false")
    status = details(shop, 1)
    assert [hook for hook in HOOKS if status[hook]["active"]] == ["pre-commit", "post-commit"]
    shop.sh("git config --unset hook.gate-pre-push.enabled && openlore hooks install")
    assert hook_scripts.has_gate(shop.read(".git/hooks/pre-commit"))
    publish(shop)
    assert (gaps_in_commit(shop), gaps_in_push(shop)) == (1, 1)
    shop.sh("git commit --allow-empty -m x")
    assert shop.note() == "Gate: passed"
