name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, app: slopewise, command: slopewise/slopewise }
          - { os: windows-latest, app: slopewise, command: slopewise/slopewise-cli.exe }
          - { os: macos-latest, app: Slopewise.app, command: Slopewise.app/Contents/MacOS/slopewise }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Check and test
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: python packaging/run.py --tests -q
      - name: Build
        run: python packaging/run.py --build
      - name: Fit and export with the built app
        run: |
          lab="resources/examples/3 Labs with one graph (simulated)/05 Half-life.slopewise"
          "dist/${{ matrix.command }}" fit "$lab" --plot build/lab.png --report build/lab.pdf
          "dist/${{ matrix.command }}" fit "$lab" --working --report build/lab.docx
      # An archive keeps the links and permissions that an artifact would lose.
      - name: Pack
        run: tar -czf "slopewise-${{ runner.os }}.tar.gz" -C dist "${{ matrix.app }}"
      - uses: actions/upload-artifact@v4
        with:
          name: slopewise-${{ runner.os }}
          path: slopewise-${{ runner.os }}.tar.gz
