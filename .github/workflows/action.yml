# Runs this repository's own action, in two shards, on the scenes of shapes.
name: Action

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [1/2, 2/2]
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          directory: examples/sh
          goldens: ref_images
          filter: sh_*
          shard: ${{ matrix.shard }}
