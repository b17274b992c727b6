requirements:
  No guesses: [openlore_gov/graph/resolve/classes.py::Classes.member]
  An update equals a cold build: [openlore_gov/graph/update.py::_Update._tokens, openlore_gov/code/memo.py::Memo]
  Never half an index: [openlore_gov/graph/store.py::drafting, openlore_gov/graph/store.py::open_current]
  Only new violations block: [openlore_gov/drift/violations.py::violations]
  Facts follow their code: [openlore_gov/graph/shelf.py::_send, openlore_gov/graph/shelf.py::_published]
