name: Drift

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

# A pull request's runs take turns, as they share a comment. Other runs never cancel each other.
concurrency: drift-${{ github.event.pull_request.number || github.run_id }}

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: ./actions/openlore-drift
