requirements:
  An id is defined once:
    - openlore_gov/specs/formats/items.py::definitions
  A story counts once:
    - openlore_gov/specs/formats/bmad_stories.py::with_own_files
    - openlore_gov/specs/index.py::_Builder.leave_out_repeated
  Named Markdown is read by section:
    - openlore_gov/specs/formats/any_markdown.py::read
