requirements:
  One command:
    - openlore_gov/authoring/links/ack.py::acknowledge
  It lapses at the next edit:
    - openlore_gov/drift/gaps.py::settle
