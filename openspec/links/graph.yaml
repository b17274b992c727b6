requirements:
  No guesses: [openlore_gov/code/resolve/classes.py::Classes.member]
  An update equals a cold build: [openlore_gov/graph/update.py::_Update._tokens, openlore_gov/code/facts/memo.py::Memo]
  Never half an index: [openlore_gov/graph/index_store.py::drafting, openlore_gov/graph/index_store.py::open_current]
  Only new violations block: [openlore_gov/drift/import_rules.py::violations]
  A change obeys the rules that it adds: [openlore_gov/drift/import_rules.py::violations]
  A person accepts a proposed rule: [openlore_gov/authoring/rules/proposals.py::answer, openlore_gov/interfaces/cli/init.py::_offer_rules]
  Facts follow their code: [openlore_gov/graph/facts_ref.py::_send, openlore_gov/graph/facts_ref.py::_published]
  Frameworks are followed:
    - openlore_gov/code/languages/typescript/markup.py
    - openlore_gov/code/languages/typescript/stores.py
    - openlore_gov/code/languages/typescript/auto_imports.py
    - openlore_gov/code/resolve/containers.py
  Whole signatures are compared:
    - openlore_gov/code/facts/reader.py::Reader.sign
  A request reaches its handler:
    - openlore_gov/graph/requested.py::requested
  Settings are variables:
    - openlore_gov/graph/inventory/pydantic_settings.py
  No false certainty:
    - openlore_gov/graph/unseen.py::UnseenUses.of
    - openlore_gov/graph/unseen.py::UnseenUses.written
    - openlore_gov/analysis/calls/claims.py::_is_safe
lenient:
  - openlore_gov/code/languages/typescript/markup.py
  - openlore_gov/code/languages/typescript/stores.py
  - openlore_gov/code/languages/typescript/auto_imports.py
  - openlore_gov/code/resolve/containers.py
