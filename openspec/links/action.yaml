requirements:
  The base comes from the merge:
    - openlore_gov/interfaces/github/spans.py::_pull_request
  One comment:
    - openlore_gov/interfaces/github/comment.py::StickyComment
  A failure is no verdict:
    - openlore_gov/interfaces/github/job.py::Job.fail
  "The job's checkout is trusted":
    - openlore_gov/interfaces/github/git_settings.py::trusting_checkout
