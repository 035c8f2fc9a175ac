# Builds each installer on its own system, then installs it and runs its self-check.
name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build runs only where the C library is at least as new as here.
          - { system: ubuntu-22.04, targets: deb tar }
          - { system: windows-latest, targets: windows }
          - { system: macos-latest, targets: macos }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: >
          sudo apt-get update && sudo apt-get install --yes
          libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon0 libxkbcommon-x11-0
          libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
          libxcb-shape0 libxcb-xkb1
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"

      - run: python packaging/build.py ${{ matrix.targets }}

      - name: Try the Debian package
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          socialink self-check
          sudo apt-get remove --yes socialink
          test ! -e /opt/socialink
      - name: Try the Windows installer
        if: runner.os == 'Windows'
        run: |
          $folder = "$env:RUNNER_TEMP\École 学校\Socialink"
          Start-Process (Get-Item dist\*.exe).FullName -ArgumentList "/S /D=$folder" -Wait
          & "$folder\socialink.exe" self-check
          if ($LASTEXITCODE) { throw "The self-check failed." }
          Start-Process "$folder\uninstall.exe" -ArgumentList "/S" -Wait
          if (Test-Path "$folder\socialink.exe") { throw "The program is still there." }
      - name: Try the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          "$RUNNER_TEMP/image/Socialink.app/Contents/MacOS/socialink" self-check

      - uses: actions/upload-artifact@v4
        with:
          name: socialink-${{ runner.os }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error
