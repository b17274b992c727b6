requirements:
  Only its own page is answered:
    - openlore_gov/interfaces/web/access.py::listen
    - openlore_gov/interfaces/web/access.py::Access
  A review is of what was shown:
    - openlore_gov/interfaces/web/version.py::require_seen
  Typed text is kept in the clone:
    - openlore_gov/interfaces/web/drafts.py::Drafts
  An export holds nothing private:
    - openlore_gov/interfaces/web/export.py::_shared_learnings
  The map agrees with the gate:
    - openlore_gov/analysis/enforcement.py::of_nodes
  Specs opens on the review of the branch:
    - openlore_gov/interfaces/web/review.py::listing
  An answer to a suggestion needs no new search:
    - openlore_gov/authoring/links/queue.py::waiting
  An answer to a suggestion can be undone:
    - openlore_gov/authoring/links/review.py::undo
  Missing decisions are listed:
    - openlore_gov/analysis/undecided.py::before_branch
