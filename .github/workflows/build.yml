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
          - os: ubuntu-22.04
            command: slopewise/slopewise
            download: Slopewise-Linux.tar.gz
          - os: windows-latest
            command: slopewise/slopewise-cli.exe
            download: Slopewise-Setup.exe
          - os: macos-15
            command: Slopewise.app/Contents/MacOS/slopewise
            download: Slopewise-Apple-silicon.dmg
          - os: macos-15-intel
            command: Slopewise.app/Contents/MacOS/slopewise
            download: Slopewise-Intel.dmg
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
      - name: Take the numpy that also runs on macOS 13
        if: runner.os == 'macOS'
        run: |
          .venv/bin/pip download --only-binary :all: --platform "macosx_13_0_$(uname -m)" \
            -c packaging/pins.txt -d build/older numpy
          .venv/bin/pip install --force-reinstall build/older/numpy*.whl
      - name: Build
        run: python packaging/run.py --build
      - name: Fit and export with the built app
        run: |
          lab="resources/examples/3 Labs with one graph (simulated)/05 Half-life.slopewise"
          "dist/${{ matrix.command }}" fit "$lab" --plot build/lab.png --report build/lab.pdf
          "dist/${{ matrix.command }}" fit "$lab" --working --report build/lab.docx
      - name: Pack an archive
        if: runner.os == 'Linux'
        run: tar -czf "dist/${{ matrix.download }}" -C dist slopewise
      - name: Pack an installer
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          "/c/Program Files (x86)/NSIS/makensis.exe" 'packaging\windows\installer.nsi'
      - name: Pack a disk image
        if: runner.os == 'macOS'
        run: sh packaging/macos/disk_image.sh "dist/${{ matrix.download }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.download }}
          path: dist/${{ matrix.download }}
          if-no-files-found: error
