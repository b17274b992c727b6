requirements:
  Commands are read as the shell reads them:
    - openlore_gov/guard/shell.py::commands
  Any program may be a launcher:
    - openlore_gov/guard/launchers.py::launched_by
  An act is known by any spelling:
    - openlore_gov/guard/git_commands.py::discards
    - openlore_gov/guard/options.py::Syntax.parse
  Paths match in any letter case:
    - openlore_gov/guard/paths.py::as_stored
    - openlore_gov/guard/judge.py::_covers
  Hook managers stay on:
    - openlore_gov/guard/hook_managers.py::is_switched_off
    - openlore_gov/guard/hook_managers.py::removes_manager
  Hooks need no fork:
    - openlore_gov/agents/deadline.py::within
  Enforce blocks what it cannot verify:
    - openlore_gov/guard/saved.py::Saved.unverified
    - openlore_gov/guard/saved.py::Saved.mode
  Rules on files hold in the gates:
    - openlore_gov/drift/required.py::violations
