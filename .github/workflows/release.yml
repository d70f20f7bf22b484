# A tag such as v0.1.0 builds every platform and publishes to npm. A manual run stops at the tarballs.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # The oldest Ubuntu on offer, because a binary needs the glibc that it was built against or a later one.
        include:
          - { target: aarch64-apple-darwin, runner: macos-15, pgo: true }
          - { target: x86_64-apple-darwin, runner: macos-15-intel, pgo: true }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm, pgo: true }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-22.04-arm }
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04, pgo: true }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-22.04 }
          - { target: aarch64-pc-windows-msvc, runner: windows-11-arm }
          - { target: x86_64-pc-windows-msvc, runner: windows-2022, pgo: true }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
          components: llvm-tools
      - name: Install the C compiler for musl
        if: endsWith(matrix.target, '-musl')
        run: |
          sudo apt-get update
          sudo apt-get install -y musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - name: Do without the Visual C++ redistributable
        if: runner.os == 'Windows'
        run: echo 'RUSTFLAGS=-C target-feature=+crt-static' >> "$GITHUB_ENV"
      - if: matrix.pgo
        run: node scripts/pgo.mjs "$TARGET"
      - if: ${{ !matrix.pgo }}
        run: cargo build --release --locked --target "$TARGET"
      - name: Check that the binary finds the demo suite's faults
        run: |
          status=0
          "target/$TARGET/release/pwlint" check fixtures/demo || status=$?
          test "$status" = 1
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/${{ matrix.target }}/release/pwlint${{ runner.os == 'Windows' && '.exe' || '' }}
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: binaries
      - run: node scripts/pack.mjs --binaries binaries
      - uses: actions/upload-artifact@v4
        with:
          name: tarballs
          path: dist

  publish:
    needs: pack
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    environment: npm
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v5
        with:
          name: tarballs
      # The launcher goes last, so that nobody can install it before its binaries exist.
      - name: Publish
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          version="${GITHUB_REF_NAME#v}"
          test -f "pwlint-$version.tgz" || { echo "The tag is not the version in Cargo.toml"; exit 1; }
          for tarball in pwlint-*-"$version.tgz" "pwlint-$version.tgz"; do
            npm publish --access public "./$tarball"
          done
