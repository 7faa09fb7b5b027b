name: Weir

on:
  pull_request:
  merge_group:
  push:
    branches: [main, master]

permissions:
  contents: read

jobs:
  weir:
    runs-on: ubuntu-latest
    # Weir builds itself on Debian 12, and is cached from then on.
    container: debian:12
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      # Add the -dev packages whose headers your code includes.
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v5
      # The path starts with a GitHub repository that holds Weir's own source. Pin it to a commit.
      - uses: OWNER/weir/integration/github@main
        with:
          # Findings recorded here do not fail: weir baseline --output weir-baseline.json
          baseline: weir-baseline.json
          # Each waiver, mapper or exclusion that a pull request adds is shown on it.
          # With 'base', none takes effect until it has been merged.
          policy: head
