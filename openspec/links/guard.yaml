requirements:
  Commands are read as the shell reads them:
    - openlore_gov/learnings/guard/shell.py::commands
  Any program may be a launcher:
    - openlore_gov/learnings/guard/launchers.py::launched_by
  An act is known by any spelling:
    - openlore_gov/learnings/guard/git_commands.py::discards
    - openlore_gov/learnings/guard/git_commands.py::undoes_edits
    - openlore_gov/learnings/guard/options.py::Syntax.parse
  Paths match in any letter case:
    - openlore_gov/learnings/guard/paths.py::as_stored
    - openlore_gov/learnings/guard/judge.py::_covers
  Hook managers stay on:
    - openlore_gov/learnings/guard/hook_managers.py::switches
    - openlore_gov/learnings/guard/gate_jobs.py::includes_gate
    - openlore_gov/learnings/guard/hook_managers.py::removes_manager
  Hooks need no fork:
    - openlore_gov/interfaces/agents/deadline.py::within
  Enforce blocks what it cannot verify:
    - openlore_gov/learnings/guard/saved_state.py::SavedState.unverified
    - openlore_gov/learnings/guard/saved_state.py::SavedState.mode
  Rules on files hold in the gates:
    - openlore_gov/drift/learning_rules.py::violations
  Enforce offers starter rules:
    - openlore_gov/learnings/guard/starter.py::accept
    - openlore_gov/learnings/guard/starter.py::missing
