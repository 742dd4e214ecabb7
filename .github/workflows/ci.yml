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
  check:
    runs-on: ubuntu-24.04
    # Ubuntu has no packages of Chromium and of the clang tools that the checks use.
    container:
      image: debian:12
      # The tests check that no worker is left, so something must reap the orphans.
      options: --init
    timeout-minutes: 30
    steps:
      - name: Install what the other steps need
        run: apt-get update -qq && apt-get install -qq -y --no-install-recommends bzip2 ca-certificates git libc6-dev binutils
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          environment-name: tools
          micromamba-root-path: /opt/mamba
          create-args: --channel conda-forge gxx_impl_linux-64=16 cmake=4.4 nodejs=26
      - name: Put GCC 16, CMake 4.4 and Node.js 26 on the path
        run: |
          tools=/opt/mamba/envs/tools/bin
          ln -s "$tools/cmake" "$tools/ctest" "$tools/cpack" "$tools/node" /usr/local/bin
          # With this sysroot, the compiler uses Debian's headers and libraries.
          printf '#!/bin/sh\nexec %s --sysroot=/ "$@"\n' "$tools/x86_64-conda-linux-gnu-gcc" >/usr/local/bin/cc
          printf '#!/bin/sh\nexec %s --sysroot=/ "$@"\n' "$tools/x86_64-conda-linux-gnu-g++" >/usr/local/bin/c++
          chmod +x /usr/local/bin/cc /usr/local/bin/c++
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
