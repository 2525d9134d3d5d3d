- id: pathrule
  name: pathrule
  description: Check the staged changes against the repository's rules.
  entry: pathrule check --staged
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"

- id: pathrule-commit-msg
  name: pathrule
  description: The same check once the message is written, so that it is checked and a Pathrule-Waive trailer counts.
  entry: pathrule check --staged --message-file
  language: python
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
