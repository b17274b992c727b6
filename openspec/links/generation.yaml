requirements:
  Nothing invented is written:
    - openlore_gov/generation/grounding.py::Ground.sift
  "A person's text stays":
    - openlore_gov/generation/writing.py::Writer.is_a_persons
  A key goes where its owner says:
    - openlore_gov/llm/endpoints.py::resolve
  "An agent's tools stay off":
    - openlore_gov/llm/providers/gemini_cli.py::complete
