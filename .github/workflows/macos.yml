# Builds and installs goldrast on macOS, and verifies the Metal sink on every golden.
name: macOS

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  # The examples that draw the goldens, and two sets of headers, are easiest had from Debian's packages.
  captures:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: make -s -j"$(nproc)" deps captures
      - run: |
          mkdir -p given/include
          cp -r build/captures given
          cp -rL build/include/*.h /usr/include/stb given/include
      - uses: actions/upload-artifact@v4
        with:
          name: given
          path: given

  metal:
    needs: captures
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: given
          path: given
      - run: brew install make pkgconf libpng xxhash spirv-cross
      - name: Build and install
        run: >
          gmake -j"$(sysctl -n hw.ncpu)" install PREFIX="$HOME/.local" METAL=1 VULKAN=0 MINGW_INCLUDE=given/include
          CPPFLAGS="-isystem $(brew --prefix)/include -isystem given/include" LDFLAGS="-L$(brew --prefix)/lib"
      - name: Build and run a program against the installation
        run: |
          PKG_CONFIG_PATH="$HOME/.local/lib/pkgconfig" pkg-config --cflags --libs goldrast |
            xargs cc tests/install/program/main.c -o program
          GOLDRAST_BLESS=1 ./program red
      - name: Verify the Metal sink, with Metal's validation on
        run: build/goldrast verify given/captures --sink metal --report report
        env:
          MTL_DEBUG_LAYER: 1
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report
