requirements:
  The base comes from the merge:
    - openlore_gov/github/spans.py::_pull_request
  One comment:
    - openlore_gov/github/comment.py::Sticky
  A failure is no verdict:
    - openlore_gov/github/job.py::Job.fail
