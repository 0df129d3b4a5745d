# The quick tier on all three systems. The full one needs Linux and root: see .ci/run.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install packages and the pinned Electron
        # Here, so that a failed download stops the job and never falls back to an older Electron.
        run: node build/install.js && node node_modules/electron/install.js
      - name: Give the window its libraries, a display and its sandbox
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get satisfy -y --no-install-recommends libgtk-3-0 libnss3 libasound2 libgbm1 libxss1 fonts-dejavu-core procps xvfb xauth
          sudo chown root node_modules/electron/dist/chrome-sandbox
          sudo chmod 4755 node_modules/electron/dist/chrome-sandbox
      - run: npm test
