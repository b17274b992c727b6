requirements:
  An ADR's links are kept beside it: [openlore_gov/authoring/links/editing.py::_in_sidecar, openlore_gov/authoring/links/editing.py::retarget_adr_link]
  No guess is written:
    - openlore_gov/authoring/links/adoption.py::adopt
  A rejection lasts:
    - openlore_gov/specs/project.py::Project.rejected
  Likely is told from linked:
    - openlore_gov/specs/likely.py::Matcher.likely_for_code
    - openlore_gov/analysis/likely_requirements.py::of_task
  Suggestions are weighed by the gate's ranking:
    - openlore_gov/authoring/links/agreement.py::weigh
  A format's own evidence is used:
    - openlore_gov/authoring/links/evidence/gathering.py::gather
    - openlore_gov/authoring/links/evidence/cited_ids.py::_clear_best
  A new requirement is offered its link:
    - openlore_gov/drift/link_offers.py::notes
  A model helps to link a requirement in another language:
    - openlore_gov/authoring/links/scoring.py::Scorer.with_meaning
  A page is answered in one call:
    - openlore_gov/authoring/links/bulk.py::answer
    - openlore_gov/interfaces/reports/link_pages.py::page_json
  No code is remembered:
    - openlore_gov/authoring/links/bulk.py::_is_open
    - openlore_gov/specs/project.py::Project.without_code
  A new link is replayed before it blocks:
    - openlore_gov/authoring/links/adoption.py::finish
    - openlore_gov/drift/notes.py::on_pending_links
