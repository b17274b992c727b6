requirements:
  Existing hooks keep running:
    - openlore_gov/interfaces/setup/hooks.py::install
    - openlore_gov/interfaces/setup/hooks.py::uninstall
    - openlore_gov/interfaces/setup/hook_scripts.py::with_gate
    - openlore_gov/interfaces/setup/hook_files.py::HookFile
  No false success:
    - openlore_gov/interfaces/setup/hooks.py::statuses
    - openlore_gov/interfaces/setup/hook_managers/base.py::HookManager.threat
    - openlore_gov/foundation/git/hooks.py::run_program
  The gate stays installed:
    - openlore_gov/interfaces/setup/hook_managers/__init__.py::in_use
    - openlore_gov/interfaces/setup/hook_managers/lefthook.py::Lefthook.register
    - openlore_gov/interfaces/setup/hook_managers/pre_commit.py::PreCommit.register
    - openlore_gov/interfaces/setup/hook_managers/simple_git_hooks.py::SimpleGitHooks.register
    - openlore_gov/interfaces/setup/hook_managers/husky.py::Husky.register
  A manager that comes later is noticed:
    - openlore_gov/interfaces/setup/hook_watch.py::check
    - openlore_gov/interfaces/setup/hook_repair.py::restore
  The gate runs once:
    - openlore_gov/gates/hook_runs.py::HookRun
