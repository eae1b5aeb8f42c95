name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # The install check clones this checkout, and Cargo cannot clone a shallow one.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Run every check
        # As root, since it installs packages and enters a chroot.
        run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" .ci/run

  benchmarks:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # Both sides run on one machine, since runners differ by more than most changes do.
      - name: Measure the base
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          git checkout --quiet "$BASE"
          cargo bench --locked --bench extraction -- --noplot --save-baseline base
      - name: Compare the pull request with it
        run: |
          git checkout --quiet "$GITHUB_SHA"
          cargo bench --locked --bench extraction -- --noplot --noise-threshold 0.05 --baseline-lenient base |
            tee comparison.txt
          { echo '```'; grep -vE 'outliers|\) (high|low) ' comparison.txt; echo '```'; } >>"$GITHUB_STEP_SUMMARY"
          if grep -q 'Performance has regressed' comparison.txt; then
            echo "::warning::A benchmark is more than 5% slower than on the base. See the job's summary."
          fi
