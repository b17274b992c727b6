requirements:
  No guesses: [openlore_gov/code/resolve/classes.py::Classes.member]
  An update equals a cold build: [openlore_gov/graph/update.py::_Update._tokens, openlore_gov/code/facts/memo.py::Memo]
  Never half an index: [openlore_gov/graph/index_store.py::drafting, openlore_gov/graph/index_store.py::open_current]
  Only new violations block: [openlore_gov/drift/import_rules.py::violations]
  Facts follow their code: [openlore_gov/graph/facts_ref.py::_send, openlore_gov/graph/facts_ref.py::_published]
