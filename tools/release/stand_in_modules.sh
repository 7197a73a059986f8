#!/usr/bin/env bash
# Usage: stand_in_modules.sh BAZEL_BINARY DIRECTORY
# Bazel 9 downloads a dozen modules before it builds anything. This writes the
# least of each that our rules need, and prints the .bazelrc that uses them, so
# that a module can be tested with no network. They cannot compile C++.
set -euo pipefail

mkdir -p "$2"
cd "$2"
unzip -q "$1" 'platforms/*'
echo "common --registry=file://$PWD --lockfile_mode=off --check_direct_dependencies=off"
# Those with no repo_name are only limits on versions.
for module in $(unzip -p "$1" embedded_tools/MODULE.bazel | sed -n '/repo_name = None/d; s/^bazel_dep(name = "\([^"]*\)".*/\1/p'); do
  mkdir -p "$module"
  touch "$module/BUILD"
  echo "module(name = '$module')" >"$module/MODULE.bazel"
  echo "common --override_module=$module=$PWD/$module"
done

cat >>platforms/MODULE.bazel <<'END'
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
END

# Bazel's own BUILD files load these.
mkdir rules_shell/shell
touch rules_shell/shell/BUILD
cat >rules_shell/shell/sh_binary.bzl <<'END'
def sh_binary(name, srcs, **kwargs):
    native.filegroup(name = name, srcs = srcs)
END
echo "common --coverage_report_generator=@afdo_merge//third_party:nothing"
