requirements:
  No guess is written:
    - openlore_gov/authoring/links/adoption.py::adopt
  A rejection lasts:
    - openlore_gov/specs/project.py::Project.rejected
