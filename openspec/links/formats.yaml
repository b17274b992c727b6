requirements:
  An id is defined once:
    - openlore_gov/specs/formats/items.py::definitions
  A story counts once:
    - openlore_gov/specs/formats/bmad_stories.py::with_own_files
    - openlore_gov/specs/index.py::_Builder.leave_out_repeated
  Named Markdown is read by section:
    - openlore_gov/specs/formats/any_markdown.py::read
  Links survive renumbering:
    - openlore_gov/specs/formats/kiro.py::_name
    - openlore_gov/specs/targets.py::without_number
  Links follow an untitled requirement:
    - openlore_gov/specs/former_names.py::present_name
  A scenario is a requirement:
    - openlore_gov/specs/formats/gherkin.py::_scenarios
    - openlore_gov/specs/formats/gherkin.py::_parse
  Other formats are never written:
    - openlore_gov/specs/project_specs.py::ProjectSpecs.where_to_edit
  Planning files are not product code:
    - openlore_gov/code/roles.py::is_planning
  Renumbering clears nothing:
    - openlore_gov/drift/stale.py::_renumbered
  Progress is no edit:
    - openlore_gov/specs/formats/progress.py
