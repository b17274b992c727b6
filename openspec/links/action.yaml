requirements:
  The base comes from the merge:
    - openlore_gov/github/spans.py::_pull_request
  One comment:
    - openlore_gov/github/comment.py::Sticky
  A failure is no verdict:
    - openlore_gov/github/job.py::Job.fail
  "The job's checkout is trusted":
    - openlore_gov/github/git_settings.py::trusting_checkout
