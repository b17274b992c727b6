# `always_run`, because the framework lists no deleted file. `verbose`, because it would hide
# "nothing is guarded yet" and whatever else does not block.
- id: openlore-drift
  name: openlore drift
  description: Stop a commit whose code contradicts its spec.
  entry: openlore-gov hooks run --framework --only drift pre-commit
  language: python
  stages: [pre-commit, pre-merge-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0

- id: openlore-decisions
  name: openlore decisions
  description: Stop a commit whose decisions are not reviewed and written back.
  entry: openlore-gov hooks run --framework --only decisions pre-commit
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0

- id: openlore-notes
  name: openlore notes
  description: Note the gate's verdict on each commit.
  entry: openlore-gov hooks run --framework post-commit
  language: python
  stages: [post-commit, post-merge, post-rewrite]
  always_run: true
  pass_filenames: false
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
