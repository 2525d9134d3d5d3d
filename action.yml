name: pathrule
description: Check a push, a pull request or a merge group against the repository's rules. Run it after actions/checkout.

inputs:
  base:
    description: Check all since the merge base with this commit, tag or origin/BRANCH. By default, the event decides.
    default: ""
  check-packs:
    description: With "true", also fail if a pack is behind its source.
    default: "false"
  working-directory:
    description: Where the repository is checked out.
    default: .

outputs:
  program:
    description: The path of the pathrule command, for later steps.
    value: ${{ steps.install.outputs.folder }}/pathrule

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    # With -I, Python imports nothing from the checkout, which may be a stranger's.
    - id: install
      name: Install pathrule
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/pathrule"
        folder=$RUNNER_TEMP/pathrule/bin
        [ -d "$folder" ] || folder=$RUNNER_TEMP/pathrule/Scripts
        "$folder/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "folder=$folder" >> "$GITHUB_OUTPUT"

    - id: rules
      name: Check the rules
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PROGRAMS: ${{ steps.install.outputs.folder }}
        PATHRULE_BASE: ${{ inputs.base }}
      run: |
        base=$("$PROGRAMS/python" -I -m pathrule.setup.github_action)
        "$PROGRAMS/pathrule" check --base "$base" --format github

    - id: packs
      name: Check the packs
      if: ${{ !cancelled() && steps.install.outcome == 'success' && inputs.check-packs == 'true' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PROGRAMS: ${{ steps.install.outputs.folder }}
      run: |
        "$PROGRAMS/pathrule" pack update --all --check
