requirements:
  Only syntax counts:
    - openlore_gov/drift/edits.py::Unit.differs
    - openlore_gov/code/parsed.py::ParsedFile.shape
  Doubt never passes:
    - openlore_gov/code/source.py::SourceFile._outline
    - openlore_gov/drift/gaps.py::_text_note
  The narrowest link wins:
    - openlore_gov/drift/ownership.py::Ownership
  What clears a gap:
    - openlore_gov/drift/comparison.py::Comparison.spec_change
  Moves are stale links:
    - openlore_gov/drift/moves.py::find
    - openlore_gov/drift/stale.py::destination
