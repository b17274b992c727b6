requirements:
  Nothing invented is written:
    - openlore_gov/authoring/specs/grounding.py::Grounding.sift
  "A person's text stays":
    - openlore_gov/authoring/specs/writing.py::Writer.has_manual_edits
  A key goes where its owner says:
    - openlore_gov/foundation/llm/endpoints.py::resolve
  "An agent's tools stay off":
    - openlore_gov/foundation/llm/providers/gemini_cli.py::complete
  Covering specs are named:
    - openlore_gov/authoring/specs/covering.py::covering_specs
