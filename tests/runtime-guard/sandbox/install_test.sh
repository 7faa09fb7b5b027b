#!/usr/bin/env bash
# install_test.sh BUILD_DIR COMPILER: the sandbox works from a prefix that the build never heard of.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cmake --install "$1" --component guard --prefix "$scratch/prefix" >/dev/null
test -f prefix/share/weir/apparmor/weir-sandbox
prefix/bin/weir-guard sandbox --out out -- sh -c 'echo text >made.txt' </dev/null
test "$(cat out/made.txt)" = text
prefix/bin/weir-guard doctor --help | grep -- --format >/dev/null

cmake --install "$1" --component development --prefix "$scratch/prefix" >/dev/null
cmake -S "$here/consumer" -B consumer -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_CXX_COMPILER="$2" \
  -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror' >/dev/null
cmake --build consumer
test "$(consumer/consumer)" = made.txt
