requirements:
  Specs are found wherever they are:
    - openlore_gov/specs/discovery.py::strays
    - openlore_gov/interfaces/setup/detection.py::name_strays_in_config
  Other formats block only once linked:
    - openlore_gov/drift/standing.py::_standing
  History never blocks:
    - openlore_gov/drift/standing.py::_lowered
    - openlore_gov/specs/project_specs.py::ProjectSpecs.is_history
  Setting up ends with an account:
    - openlore_gov/interfaces/setup/account.py::take
