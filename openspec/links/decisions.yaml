requirements:
  Only this branch's decisions block:
    - openlore_gov/gates/decisions.py::weigh
    - openlore_gov/decisions/branch.py::Branch.has
  An approval is for the words that were read:
    - openlore_gov/decisions/ledger.py::Ledger.reviews
  Write-back is repeatable:
    - openlore_gov/decisions/writeback.py::write_back
  Another branch's decision is written back only by its id:
    - openlore_gov/decisions/writeback.py::belongs_here
    - openlore_gov/decisions/writeback.py::_require_writable
  Approval is a person's:
    - openlore_gov/decisions/operations.py::review
    - openlore_gov/foundation/actors.py::current_agent
