requirements:
  The next answer is current: [openlore_gov/analysis/watch.py::Watch.has_news, openlore_gov/analysis/live_repository.py::LiveRepository.catch_up]
  Paths stay inside: [openlore_gov/analysis/work_tree.py::WorkTreeAnalysis.locate]
  A person approves: [openlore_gov/interfaces/mcp/tools/decisions.py::_review]
  The lease only informs: [openlore_gov/interfaces/mcp/tools/session.py::Session._with_lease]
