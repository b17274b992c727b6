import importlib.metadata
import os
import shutil
import subprocess

import grimp
import pytest
from packaging.utils import canonicalize_name

from tests.interfaces.github.runner import ACTION

# It passes the check of its version, and logs all else. Its virtual environment is a copy of it.
NEW_PYTHON = """#!/bin/sh
[ "$2" = -c ] && exit 0
echo "$0 $*" >> "$RUNNER_TEMP/log"
[ "$3" = venv ] && mkdir -p "$4/bin" && cp "$0" "$4/bin/python"
exit 0
"""
OLD_PYTHON = "#!/bin/sh\nexit 1\n"


def test_the_action_installs_just_what_ci_imports():
    graph = grimp.build_graph("openlore_gov", include_external_packages=True, cache_dir=None)
    imported_by_name = {
        *(
            f"openlore_gov.interfaces.reports.{x}"
            for x in ("text", "json", "junit", "sarif", "markdown")
        ),
        *graph.find_descendants("openlore_gov.code"),
        *graph.find_descendants("openlore_gov.specs.formats"),
    }
    for module in graph.modules:
        if package := module.rpartition(".")[0]:  # Importing a module runs its package first.
            graph.add_import(importer=module, imported=package)
    starts = {"openlore_gov.interfaces.cli", "openlore_gov.interfaces.cli.ci", *imported_by_name}
    modules = {module for start in starts for module in graph.find_upstream_modules(start)}
    packages = importlib.metadata.packages_distributions()
    needed = {name for module in modules for name in packages.get(module, ())}
    lines = (ACTION / "requirements.txt").read_text().splitlines()
    listed = {line for line in lines if not line.startswith("#")}
    assert set(map(canonicalize_name, listed)) == set(map(canonicalize_name, needed))
    providers = graph.find_descendants("openlore_gov.foundation.llm.providers")
    modules = {module for start in providers for module in graph.find_upstream_modules(start)}
    for_models = {name for module in modules for name in packages.get(module, ())} - needed
    assert set((ACTION / "requirements-model.txt").read_text().splitlines()[1:]) == for_models


@pytest.mark.parametrize(("use_llm", "installs"), [("True", 1), ("false", 0), ("", 0)])
def test_a_models_libraries_are_installed_on_request_and_may_fail(tmp_path, use_llm, installs):
    programs = tmp_path / "openlore-gov/bin"
    programs.mkdir(parents=True)
    for name in ("python", "openlore-gov"):
        (programs / name).write_text('#!/bin/sh\necho "$*"\nexit 1\n')
        (programs / name).chmod(0o755)
    env = os.environ | {"RUNNER_TEMP": str(tmp_path), "USE_LLM": use_llm}
    done = subprocess.run(["bash", ACTION / "install.sh"], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("requirements-model.txt")) == (0, installs)


@pytest.mark.parametrize(
    ("given", "new", "is_found"),
    [
        ("python3", "bin/python3", True),
        ("python3", "bin/python3.12", True),
        ("python3", "tool cache/Python/3.12.1/x64/bin/python3", True),
        ("python3.10", "bin/python3", False),
        ("python3", "elsewhere/python3", False),
    ],
)
def test_another_python_is_sought_only_if_the_default_is_too_old(tmp_path, given, new, is_found):
    old = ("bin/python3", "bin/python3.10", "tool cache/Python/3.10.9/x64/bin/python3")
    for name, text in (dict.fromkeys(old, OLD_PYTHON) | {new: NEW_PYTHON}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    for name in ("dirname", "mkdir", "cp"):
        os.symlink(shutil.which(name), tmp_path / "bin" / name)
    env = {
        "PATH": tmp_path / "bin",
        "PYTHON": given,
        "RUNNER_TEMP": tmp_path,
        "RUNNER_TOOL_CACHE": tmp_path / "tool cache",
    }
    command = [shutil.which("bash"), ACTION / "install.sh"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if is_found:
        made, libraries, tool = (tmp_path / "log").read_text().splitlines()
        assert (done.returncode, made.startswith(f"{tmp_path / new} -I -m venv")) == (0, True)
        assert ("requirements.txt" in libraries, "--no-deps" in tool) == (True, True)
        assert "--only-binary :all:" in libraries
    else:
        assert (done.returncode, "It needs Python 3.11 or later" in done.stdout) == (2, True)
