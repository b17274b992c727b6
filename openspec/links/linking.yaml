requirements:
  No guess is written:
    - openlore_gov/linking/adoption.py::adopt
  A rejection lasts:
    - openlore_gov/specs/project.py::Project.rejected
