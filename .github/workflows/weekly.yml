# Runs the checks that take too long for .ci/run.
name: weekly

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test-long:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    defaults:
      run:
        # A login shell activates the micromamba environment.
        shell: bash -leo pipefail {0}
    steps:
      - uses: actions/checkout@v7
      - run: scripts/setup
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: heed
          create-args: gcc=16 gxx=16 cmake=4.4 nodejs=26
      # The command and the benchmark link Debian's libraries, which this compiler's sysroot lacks.
      - run: make configure CMAKE_FLAGS="-DHEED_BUILD_TOOLS=OFF -DHEED_BUILD_BENCH=OFF"
      - run: scripts/test-long
