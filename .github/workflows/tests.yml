name: Tests
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  # A test skips itself where a component that it needs is missing.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      UV_PYTHON: ${{ matrix.python }}
    steps:
      - run: git config --global core.autocrlf false # some tests compare files byte for byte
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - run: uv run --extra midi pytest
      - run: uv run --project "$GITHUB_WORKSPACE" python "$GITHUB_WORKSPACE/.ci/tour.py"
        shell: bash
        working-directory: ${{ runner.temp }}
