# GitLab reads SARIF only from a job that succeeds, so one job reports and another is the gate.
.weir:
  stage: test
  # Built from Weir's integration/container/Containerfile.
  image: REGISTRY/weir
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

weir-report:
  extends: .weir
  needs: []
  variables:
    # Findings recorded here do not fail: weir baseline --output weir-baseline.json
    WEIR_BASELINE: weir-baseline.json
    # Each waiver, mapper or exclusion that a merge request adds is shown on it.
    # With 'base', none takes effect until it has been merged.
    WEIR_POLICY: head
    WEIR_CACHE_DIR: $CI_PROJECT_DIR/.weir-cache
  script:
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME}
    - weir-ci --out .weir-reports --base "$base" --policy "$WEIR_POLICY" --baseline "$WEIR_BASELINE" || test $? -ne 2
  cache:
    key: weir
    paths: [.weir-cache]
  artifacts:
    paths: [.weir-reports]
    reports:
      codequality: .weir-reports/code-quality.json
      # With GitLab Ultimate 19.1 or later, add: sarif: .weir-reports/weir.sarif

weir-gate:
  extends: .weir
  needs: [weir-report]
  variables:
    GIT_STRATEGY: none
  script:
    - cat .weir-reports/summary.md
    - exit "$(cat .weir-reports/status)"
