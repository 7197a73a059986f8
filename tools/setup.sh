# shellcheck shell=bash
# Installs what is missing, and nothing when all is there. Sourced by ./run.

readonly TOOL_CACHE=${AFDO_TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/afdo_merge}

readonly BUILD_PACKAGES=(
  g++ pkg-config bazel-skylib libabsl-dev libelf-dev libgmock-dev libgtest-dev
  libre2-dev libssl-dev libzstd-dev nlohmann-json3-dev zlib1g-dev
  libiberty-dev liblzma-dev libprotozero-dev libxxhash-dev node-d3
  libbz2-dev libcapstone-dev libdeflate-dev libdw-dev
)
readonly TEST_PACKAGES=(acl chromium clang gzip libclang-rt-dev linux-perf lld llvm strace xz-utils zstd)
readonly LINT_PACKAGES=(clang-format-19 clang-tidy-19 git shellcheck)

say() { echo "run: $*" >&2; }

die() {
  say "$@"
  exit 1
}

has() { command -v "$1" >/dev/null; }

need_packages() {
  if ! has dpkg-query; then
    say "not a Debian system; assuming that it has the equivalents of: $*"
    return
  fi
  local package installed missing=() as_root=()
  installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
  for package; do
    grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# need_conda NAME PACKAGE...: makes $TOOL_CACHE/NAME from conda-forge.
need_conda() {
  local prefix=$TOOL_CACHE/$1
  shift
  [[ -e $prefix/.complete ]] && return
  has micromamba || die "installing $* needs micromamba on PATH"
  say "installing $* into $prefix"
  rm -rf "$prefix"
  micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2 </dev/null
  touch "$prefix/.complete"
}

need_bazel() {
  has bazel && return
  if has micromamba || [[ -e $TOOL_CACHE/bazel/.complete ]]; then
    need_conda bazel "bazel=$(<"$ROOT/.bazelversion")"
    export PATH=$PATH:$TOOL_CACHE/bazel/bin JAVA_HOME=$TOOL_CACHE/bazel/lib/jvm
  else
    need_packages bazel-bootstrap
  fi
}

need_build_tools() {
  need_packages "${BUILD_PACKAGES[@]}"
  need_bazel
}

need_test_tools() {
  need_build_tools
  need_packages "${TEST_PACKAGES[@]}"
}

need_lint_tools() {
  need_build_tools
  need_packages "${LINT_PACKAGES[@]}"
  has buildifier && return
  need_conda buildifier buildifier
  export PATH=$PATH:$TOOL_CACHE/buildifier/bin
}
