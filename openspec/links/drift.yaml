requirements:
  Specs in another repository are read or reported:
    - openlore_gov/specs/mounts.py::of_submodules
    - openlore_gov/specs/mounts.py::of_store
  Translated headings are read:
    - openlore_gov/specs/formats/openspec.py::requirement_name
  Only syntax counts:
    - openlore_gov/drift/edits.py::Unit.differs
    - openlore_gov/code/fingerprints/parsed.py::ParsedFile.shape
  Documentation that runs is code:
    - openlore_gov/code/languages/php/docblocks.py::annotations
    - openlore_gov/code/languages/python/docstrings.py::declarations
    - openlore_gov/code/languages/rust/docstrings.py::declarations
  Doubt never passes:
    - openlore_gov/code/source.py::SourceFile._outline
    - openlore_gov/drift/gaps.py::_text_note
  A local is no dependency:
    - openlore_gov/code/fingerprints/scopes.py::Scopes
  Harmless edits pass:
    - openlore_gov/drift/harmless.py::HarmlessEdits
    - openlore_gov/code/equivalence/prover.py::Prover
    - openlore_gov/code/equivalence/proof.py::Proof
  The narrowest link wins:
    - openlore_gov/drift/ownership.py::Ownership
  A link covers what its symbol depends on in its file:
    - openlore_gov/code/reach.py::uses
    - openlore_gov/code/fragments/reading.py::read
  Order counts where it runs:
    - openlore_gov/drift/order.py::swapped
  Dependencies in other files are followed:
    - openlore_gov/drift/dependencies.py::Dependencies._why_only_informs
    - openlore_gov/drift/dependency_graph.py::DependencyGraph._move_to_snapshot
  A shared cause is shown once:
    - openlore_gov/drift/findings.py::by_cause
  Losing the last caller is a gap:
    - openlore_gov/drift/lost_uses.py::_if_last_use
  What clears a gap:
    - openlore_gov/drift/comparison.py::Comparison.spec_change
    - openlore_gov/drift/spec_edits.py::SpecEdits.answer
    - openlore_gov/specs/wording.py::says_the_same
  A new requirement lowers a gap:
    - openlore_gov/drift/new_requirements.py::NewRequirements.accounting_for
  Moves are stale links:
    - openlore_gov/drift/moves.py::find
    - openlore_gov/drift/stale.py::destination
  Projects are found wherever they lie:
    - openlore_gov/specs/projects.py::_is_project
    - openlore_gov/specs/projects.py::_is_fixture
    - openlore_gov/specs/location.py::openspec_folder
    - openlore_gov/specs/link_roots.py::find
  Symbolic links are followed:
    - openlore_gov/specs/symlinks.py::Symlinks.walk
    - openlore_gov/specs/project.py::Project.real_links
  A mode is a change:
    - openlore_gov/drift/edits.py::Edit.mode_differs
  A dropped marker is a stale link:
    - openlore_gov/drift/stale.py::_dropped_markers
  Unreadable rules stop the gate:
    - openlore_gov/specs/adr_folders.py::_may_have_rules
  ADRs are read as teams write them:
    - openlore_gov/specs/adr_markup.py::as_markdown
    - openlore_gov/specs/adr_status.py::read
  An unread ADR is named:
    - openlore_gov/specs/adr_problems.py::in_short
    - openlore_gov/specs/records.py::Adr.is_in_force
  A number taken on the base branch:
    - openlore_gov/drift/adr_duplicates.py::_taken_meanwhile
  A store is never hidden:
    - openlore_gov/specs/location.py::store
    - openlore_gov/specs/project_files.py::ProjectFiles.require_local_specs
  Likely requirements are named:
    - openlore_gov/drift/affected.py::findings
    - openlore_gov/gates/hooks.py::in_brief
  A lenient link blocks on a small edit in place:
    - openlore_gov/drift/lenient.py::is_in_place
  The ADRs at stake are named:
    - openlore_gov/drift/adr_gaps.py::AdrGaps.findings
  Lost names are listed:
    - openlore_gov/drift/harmless_losses.py::is_work_of_story
    - openlore_gov/drift/lost_names.py::find
    - openlore_gov/drift/lost_names.py::findings
    - openlore_gov/specs/stated_names.py::expected
    - openlore_gov/code/phrase_search.py::losses
  Stated values are guarded:
    - openlore_gov/drift/contradictions/conflicts.py::Conflicts
  Specs may be in another language than the code:
    - openlore_gov/foundation/cjk.py
