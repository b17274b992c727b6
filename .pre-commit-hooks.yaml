# `always_run`, because the framework lists no deleted file. `verbose`, because it would hide
# "nothing is guarded yet" and whatever else does not block.
- id: openlore-drift
  name: openlore drift
  description: Stop a commit whose code contradicts its spec.
  entry: openlore-gov hooks run --framework pre-commit
  language: python
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0

- id: openlore-push
  name: openlore push
  description: Stop a push whose pull request would have drift.
  entry: openlore-gov hooks run --framework pre-push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
