requirements:
  Existing hooks keep running:
    - openlore_gov/setup/hooks.py::install
    - openlore_gov/setup/hooks.py::uninstall
    - openlore_gov/setup/hook_scripts.py::with_gate
    - openlore_gov/setup/hook_files.py::HookFile
  No false success:
    - openlore_gov/setup/hooks.py::statuses
    - openlore_gov/setup/hook_managers/base.py::HookManager.threat
    - openlore_gov/git/hooks.py::run_program
  The gate stays installed:
    - openlore_gov/setup/hook_managers/__init__.py::in_use
    - openlore_gov/setup/hook_managers/lefthook.py::Lefthook.register
    - openlore_gov/setup/hook_managers/pre_commit.py::PreCommit.register
    - openlore_gov/setup/hook_managers/simple_git_hooks.py::SimpleGitHooks.register
    - openlore_gov/setup/hook_managers/husky.py::Husky.register
  The gate runs once:
    - openlore_gov/gates/once.py::HookRun
