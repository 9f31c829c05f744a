# Runs the tests natively on the platforms that .ci/run can only emulate, and publishes the packages for a tag.
name: platforms

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # CMake picks MSVC on Windows.
        runner: [windows-latest, windows-11-arm, macos-latest, macos-15-intel, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: lukka/get-cmake@latest
        with:
          cmakeVersion: ~4.4.0
      - run: cmake -S . -B build -DHEED_BUILD_TOOLS=OFF -DHEED_BUILD_BENCH=OFF
      - run: cmake --build build --config Release --parallel 3
      - run: ctest --test-dir build --build-config Release --parallel 3 --output-on-failure --no-tests=error
      - uses: actions/setup-dotnet@v6
        with:
          dotnet-version: 10.0.x
      - name: The C# tests, with this machine's own compiler
        working-directory: bindings/csharp
        run: |
          cmake -P ../native/compile host
          dotnet build tests --configuration Release
          cp ../native/build/runtimes/*/native/* build/bin/Heed.Tests/release
          dotnet exec --runtimeconfig tests/runtimeconfig.json build/bin/Heed.Tests/release/Heed.Tests.dll

  npm-package:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    # The build expects Debian's layout of wasi-libc.
    container: node:26-bookworm
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - run: apt-get update && apt-get install --yes clang-22 lld-22 wasi-libc libclang-rt-22-dev-wasm32
      - run: npm pack
        working-directory: bindings/js
      - uses: actions/upload-artifact@v7
        with:
          name: npm-package
          path: bindings/js/heed-*.tgz
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, npm-package]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: lukka/get-cmake@latest
        with:
          cmakeVersion: ~4.4.0
      - uses: actions/setup-dotnet@v6
        with:
          dotnet-version: 10.0.x
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
      - run: bindings/csharp/pack
      - run: bindings/unity/assemble
      - uses: actions/download-artifact@v8
        with:
          name: npm-package
          path: archives
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cp bindings/csharp/build/packages/*.nupkg archives
          # Unity's "add from tarball" expects a directory named package.
          tar -czf "archives/dev.heed.unity-$GITHUB_REF_NAME.tgz" -C bindings/unity/build \
            --transform 's/^dev.heed.unity/package/' dev.heed.unity
          tar -czf "archives/heed-two-files-$GITHUB_REF_NAME.tar.gz" -C bindings/native/build/source heed.h heed.c
          tar -czf "archives/heed-libraries-$GITHUB_REF_NAME.tar.gz" LICENSE include -C bindings/native/build runtimes
          gh release create "$GITHUB_REF_NAME" archives/* --verify-tag --generate-notes
      - name: Publish the branch that Unity adds from a git URL
        run: |
          export GIT_INDEX_FILE=$RUNNER_TEMP/index
          git --work-tree bindings/unity/build/dev.heed.unity add --all --force
          parent=()
          if git fetch --depth 1 origin upm; then parent=(-p FETCH_HEAD); fi
          commit=$(git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit-tree "${parent[@]}" -m "Release $GITHUB_REF_NAME" "$(git write-tree)")
          git push origin "$commit:refs/heads/upm" "$commit:refs/tags/upm/$GITHUB_REF_NAME"
