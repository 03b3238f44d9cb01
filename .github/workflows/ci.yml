name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner || 'ubuntu-24.04' }}
    container: ${{ matrix.container || 'debian:12' }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: debian-x86-64, run: .ci/run && ./dev package, packages: true }
          - { name: debian-arm64, runner: ubuntu-24.04-arm, run: ./dev test && ./dev package, packages: true }
          - { name: debian-clang, run: ./dev cross clang }
          - { name: mingw-wine, run: ./dev cross windows }
          # Ubuntu's Chromium is a snap, which cannot run in a container.
          - { name: ubuntu, container: "ubuntu:24.04", run: ./dev build && build/bin/redoubt-loadtest --scenario smoke }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            ~/.cache/redoubt
          key: ${{ matrix.name }}-${{ github.sha }}
          restore-keys: ${{ matrix.name }}-
      - run: ${{ matrix.run }}
      - if: matrix.packages
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: |
            build/package/*.deb
            build/package/*.tar.gz

  vcpkg:
    name: ${{ matrix.preset }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        include:
          - { preset: windows, runner: windows-2022 }
          - { preset: macos, runner: macos-26 }
    env:
      VCPKG_ROOT: ${{ github.workspace }}/.cache/vcpkg
      VCPKG_BINARY_SOURCES: clear;files,${{ github.workspace }}/.cache/vcpkg-binaries,readwrite
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: .cache/vcpkg
          fetch-depth: 0
      - uses: actions/cache@v4
        with:
          path: .cache/vcpkg-binaries
          key: ${{ matrix.preset }}-${{ hashFiles('vcpkg.json') }}
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: cmake --preset ${{ matrix.preset }}
      - run: cmake --build --preset ${{ matrix.preset }} --parallel 3
      - run: ctest --preset ${{ matrix.preset }} --parallel 3
