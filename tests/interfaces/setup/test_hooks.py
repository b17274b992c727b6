import os
import shutil
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from openlore_gov.gates.hooks import HOOKS
from tests.repo import LOGIN, Repo

HOOK = ".git/hooks/pre-commit"
OPENLORES = "\n# openlore-drift-hook\nnpx --yes openlore drift || exit 1\n# end-openlore-drift-hook"


def is_gated(repo, **env):
    repo.edit(LOGIN, ">= 5", "> 5")
    output = repo.sh("git commit -am x", code=None, **env)
    repo.sh("git reset -q --hard")
    return output.count("warning[gap]") == 1


def own_hook(repo, path, text):
    repo.write({path: text}).sh(f"chmod +x {path}")


@pytest.mark.parametrize(
    "text",
    [
        "#!/bin/sh\ntouch .git/ran\nexit 0\n",
        "#!/usr/bin/env bash\nset -euo pipefail\nexec touch .git/ran",
        "touch .git/ran\n",
        f"#!{sys.executable}\nimport sys\n"
        "assert sys.argv[0].endswith('/pre-commit')\nopen('.git/ran', 'w')\n",
    ],
)
def test_an_existing_hook_keeps_running_and_comes_back_whole(shop, text):
    own_hook(shop, HOOK, text)
    shop.sh("openlore hooks install && openlore hooks install && openlore hooks status")
    assert not (shop.path / ".git/ran").exists()
    assert is_gated(shop)
    shop.sh("git commit --allow-empty -m x && test -e .git/ran && openlore hooks uninstall")
    assert shop.read(HOOK) == text
    assert [name for name in os.listdir(shop.path / ".git/hooks") if "." not in name] == [
        "pre-commit"
    ]


def test_a_failing_hook_still_stops_the_commit(shop):
    own_hook(shop, HOOK, "#!/bin/sh\nexit 1\n")
    shop.sh("openlore hooks install")
    shop.sh("git commit --allow-empty -m x", code=1)


def test_a_linked_hook_is_not_written_through(shop):
    own_hook(shop, "check.sh", "#!/bin/sh\ntouch .git/ran\n")
    shop.commit().sh(f"ln -s ../../check.sh {HOOK} && openlore hooks install")
    assert shop.sh("git status --short") == ""
    shop.sh("git commit --allow-empty -m x && test -e .git/ran && openlore hooks uninstall")
    assert os.readlink(shop.path / HOOK) == "../../check.sh"


def test_a_hook_that_was_switched_off_stays_off(shop):
    shop.write({HOOK: "#!/bin/sh\nexit 1\n"})
    shop.sh("openlore hooks install && git commit --allow-empty -m x")
    assert is_gated(shop)


def test_an_existing_push_hook_gets_its_input(published):
    published.sh("openlore hooks uninstall")
    own_hook(published, ".git/hooks/pre-push", '#!/bin/sh\necho "$1" > .git/got\ncat >> .git/got\n')
    published.commit().sh("openlore hooks install && git push origin main main:'refs/heads/$x'")
    tip = published.sh("git rev-parse HEAD").strip()
    first, *refs = published.read(".git/got").splitlines()
    assert (first, [line.split()[1:3] for line in refs]) == (
        "origin",
        [[tip, "refs/heads/main"], [tip, "refs/heads/$x"]],
    )


def test_openlores_block_is_replaced(shop):
    own_hook(shop, HOOK, f"#!/bin/sh\ntouch .git/ran\n{OPENLORES}")
    assert "Replaced openlore's lines" in shop.sh("openlore drift --install-hook")
    assert is_gated(shop)
    shop.sh("openlore drift --uninstall-hook")
    assert shop.read(HOOK) == "#!/bin/sh\ntouch .git/ran\n"


def test_hooks_path_is_honoured_and_holds_no_path_of_this_machine(shop):
    shop.sh("git config core.hooksPath .githooks && cd shop && openlore hooks install")
    assert sys.executable not in shop.read(".githooks/pre-commit")
    assert is_gated(shop)


def test_hooks_shared_by_all_repositories_gate_only_those_that_asked(shop, tmp_path):
    shop.sh("git config --global core.hooksPath '~/hooks' && openlore hooks install")
    assert is_gated(shop)
    assert not is_gated(Repo.create(tmp_path / "other").with_shop())
    shop.sh("openlore hooks uninstall")
    assert not is_gated(shop)


def test_worktrees_are_gated(hooked, tmp_path):
    hooked.sh("git worktree add -q ../tree")
    tree = Repo(tmp_path / "tree")
    tree.sh("openlore hooks status")
    assert is_gated(tree)


def test_a_bare_path_is_enough(hooked, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    hooked.write({"click.py": "raise SystemExit(0)\n"})
    assert is_gated(hooked, PATH=str(tmp_path / "bin"))


def test_a_missing_installation_is_said_and_never_passes(hooked):
    hooked.sh("git config openlore.python /gone/python")
    git = os.path.dirname(shutil.which("git"))
    assert "could not run" in hooked.sh("git commit --allow-empty -m x", code=1, PATH=git)


def test_husky_files_are_written_and_not_its_generated_ones(shop):
    runner = '#!/bin/sh\ns=$(dirname "$(dirname "$0")")/$(basename "$0")\n'
    for name in ("h", *HOOKS):
        own_hook(shop, f".husky/_/{name}", runner + '[ ! -f "$s" ] || sh -e "$s" "$@"\n')
    shop.write({".husky/pre-commit": "touch .git/ran\n", ".husky/_/.gitignore": "*"}).commit()
    shop.sh("git config core.hooksPath .husky/_ && openlore hooks install")
    assert "openlore" not in shop.read(".husky/_/pre-commit")
    assert is_gated(shop.commit())
    shop.sh("git commit --allow-empty -m x && test -e .git/ran && rm -r .husky/_")
    assert "Husky is not set up" in shop.sh("openlore hooks install", code=2)


@pytest.mark.parametrize(
    ("setup", "command", "code", "cause"),
    [
        ("git config core.hooksPath /dev/null", "install", 2, "core.hooksPath is /dev/null"),
        (f"printf '#!/gone/sh\\n' > {HOOK} && chmod +x {HOOK}", "install", 2, "does not run"),
        (f"openlore hooks install && chmod -x {HOOK}", "status", 1, "not executable"),
        (f"openlore hooks install && sed -i.bak '1s/$/\\nexit 0/' {HOOK}", "status", 1, "moved"),
        ("true", "status", 1, "not installed"),
    ],
)
def test_no_success_for_a_hook_that_git_will_not_run(shop, setup, command, code, cause):
    shop.sh(setup)
    assert cause in shop.sh(f"openlore hooks {command}", code=code)


@pytest.mark.parametrize(
    "steps",
    [
        "pre-commit install && openlore hooks install",
        "openlore hooks install && pre-commit install",
    ],
)
def test_the_frameworks_own_hook_is_left_to_it(shop, steps):
    shop.write({".pre-commit-config.yaml": "repos: []\n"}).commit()
    shop.sh(f"{steps} && pre-commit install && openlore hooks status")
    assert is_gated(shop)


@pytest.fixture
def framework(published):
    """Our hook definitions under the real framework, which here need not build an environment."""
    hooks = YAML(typ="safe").load(Path(__file__).parents[3] / ".pre-commit-hooks.yaml")
    local = {"repo": "local", "hooks": [hook | {"language": "system"} for hook in hooks]}
    published.write({".pre-commit-config.yaml": {"repos": [local]}}).commit()
    published.sh("git push -q && openlore hooks uninstall")
    published.sh("pre-commit install" + "".join(f" -t {hook}" for hook in HOOKS))
    return published


def test_the_framework_gates_commits_and_deletions(framework):
    assert "through the pre-commit framework" in framework.sh("openlore hooks install")
    assert is_gated(framework)
    assert "error[stale]" in framework.sh(f"git rm -q {LOGIN} && git commit -m x", code=1)


def test_the_framework_gates_decisions_and_notes_commits(framework):
    framework.sh("git switch -qc work")
    name = framework.edit(LOGIN, "Hello", "Hi").record(LOGIN)
    assert "awaits review" in framework.sh("git commit -am x", code=1)
    framework.sh(f"openlore decisions --approve {name} --sync && git commit -am x")
    note = framework.note()
    assert note.startswith(f"Gate: passed\nDecision: {name}")
    framework.sh("git commit --amend -m y && git switch -q main")
    framework.commit().sh("git rebase -q main work")
    assert framework.note() == note


def test_openlores_decision_hooks_are_replaced(shop):
    for hook, name in ((HOOK, "decisions"), (".git/hooks/post-commit", "decisions-post")):
        own_hook(shop, hook, "#!/bin/sh\n" + OPENLORES.replace("drift-hook", f"{name}-hook"))
        shop.sh("openlore hooks install")
        assert "npx" not in shop.read(hook)


def test_the_framework_gates_pushes_and_ranges(framework):
    framework.sh("git switch -qc work")
    framework.edit(LOGIN, ">= 5", "> 5").commit().sh("git switch -q main")
    assert "warning[gap]" in framework.sh("git push origin work", code=1)
    assert "warning[gap]" in framework.sh("pre-commit run --from-ref main --to-ref work", code=1)
    framework.sh("git init -q --bare ../empty && git push ../empty main")
