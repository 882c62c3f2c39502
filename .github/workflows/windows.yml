name: Windows
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: windows-latest
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: make windows-programs WINDOWS_CC=gcc
      - run: cargo clippy --locked --all-targets -- --deny warnings
      # The ignored tests need what Wine lacks. All share one desktop, so they take turns.
      - run: cargo test --locked --lib --test cli -- --include-ignored --test-threads 1
