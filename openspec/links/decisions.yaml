requirements:
  Only this branch's decisions block:
    - openlore_gov/gates/decisions.py::weigh
    - openlore_gov/decisions/branch.py::Branch.has
  An approval is for the words that were read:
    - openlore_gov/decisions/ledger.py::Ledger.reviews
  Write-back is repeatable:
    - openlore_gov/decisions/writeback.py::write_back
  Approval is a person's:
    - openlore_gov/decisions/recording.py::review
    - openlore_gov/foundation/actors.py::current_agent
