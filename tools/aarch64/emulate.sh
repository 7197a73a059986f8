#!/usr/bin/env bash
# Runs a test that was built for AArch64, as Bazel's --run_under. The kernel
# cannot start the Arm programs among the test's data, so the test runs in a
# copy of its files where each of them is a script that starts the emulator.
set -euo pipefail

test=$(readlink -f "$1")
files=$TEST_TMPDIR/runfiles
cp -Rs "$PWD" "$files"
while IFS= read -r -d '' program; do
  rm "$files/$program"
  # shellcheck disable=SC2016 # The script expands them.
  printf '#!/bin/bash\nexec %q -0 "$0" %q "$@"\n' "$(command -v qemu-aarch64)" "$PWD/$program" >"$files/$program"
  chmod +x "$files/$program"
done < <(find . -lname '*-aarch64/bin/*' -executable -print0)
cd "$files"
exec qemu-aarch64 "$test" "${@:2}"
