requirements:
  Existing hooks keep running:
    - openlore_gov/setup/hooks.py::install
    - openlore_gov/setup/hooks.py::uninstall
    - openlore_gov/setup/hook_scripts.py::with_gate
  No false success:
    - openlore_gov/setup/hooks.py::statuses
