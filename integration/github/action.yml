name: Weir
description: Fails when model-written text can reach a shell, SQL, a template, a path or an interpreter.

inputs:
  arguments:
    description: Paths and options for `weir check`, one a line.
    default: ""
  baseline:
    description: Findings recorded in this file do not fail. It need not exist.
    default: weir-baseline.json
  policy:
    description: Judge a pull request by its own policy (head) or by the base branch's (base).
    default: head
  upload-sarif:
    description: Send the findings to code scanning, which needs `security-events:write`.
    default: "true"

outputs:
  status:
    description: 0 clean, 1 findings, 2 could not run, 3 incomplete.
    value: ${{ steps.check.outputs.status }}
  reports:
    description: The folder that holds weir.sarif and summary.md.
    value: ${{ steps.check.outputs.reports }}

runs:
  using: composite
  steps:
    - id: version
      shell: bash
      run: '"$GITHUB_ACTION_PATH/step" version'
    - uses: actions/cache@v4
      with:
        path: ~/.cache/weir-program
        key: weir-program-${{ runner.arch }}-${{ steps.version.outputs.digest }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/step" install'
    - uses: actions/cache/restore@v4
      id: parsed
      with:
        path: ~/.cache/weir
        key: weir-parsed-${{ steps.version.outputs.digest }}-${{ github.sha }}
        restore-keys: weir-parsed-${{ steps.version.outputs.digest }}-
    - id: check
      shell: bash
      env:
        WEIR_ARGUMENTS: ${{ inputs.arguments }}
        WEIR_BASELINE: ${{ inputs.baseline }}
        WEIR_POLICY: ${{ inputs.policy }}
        WEIR_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
      run: '"$GITHUB_ACTION_PATH/step" check'
    - uses: actions/cache/save@v4
      if: steps.parsed.outputs.cache-hit != 'true' && steps.check.outputs.status != '2'
      with:
        path: ~/.cache/weir
        key: ${{ steps.parsed.outputs.cache-primary-key }}
    - uses: github/codeql-action/upload-sarif@v4
      if: inputs.upload-sarif == 'true' && steps.check.outputs.status != '2'
      # Code scanning may be switched off, and the gate does not depend on it.
      continue-on-error: true
      with:
        sarif_file: ${{ steps.check.outputs.reports }}/open.sarif
        category: weir
    - shell: bash
      env:
        WEIR_STATUS: ${{ steps.check.outputs.status }}
      run: exit "${WEIR_STATUS:-2}"
