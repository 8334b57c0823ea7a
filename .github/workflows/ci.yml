name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
env:
  # PyTorch's own index has the CPU build, which spares several gigabytes of CUDA.
  PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Let bubblewrap make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, python: "3.13" }
          - { os: macos-15, python: "3.14" }
          - { os: windows-2025, python: "3.14" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
        working-directory: mon cours é
    steps:
      - uses: actions/checkout@v4
        with:
          # Learners' folders have spaces and accents.
          path: mon cours é
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: "*/constraints.txt"
      - run: python -m pip install --constraint constraints.txt --editable ".[test]"
      - run: course lab --copy-only
      - run: python -m pytest -n 2 --dist loadscope
