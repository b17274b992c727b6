requirements:
  A commit answers for itself:
    - openlore_gov/gates/commit.py::judge_commit
  Every pushed ref is judged:
    - openlore_gov/gates/push.py::judge_push
