# shellcheck shell=bash
# Installs what is missing, and nothing when all is there. Sourced by ./run.

readonly TOOL_CACHE=${AFDO_TOOL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/afdo_merge}
readonly ARM_SYSROOT=$TOOL_CACHE/aarch64
# What the paths of the cross compiler and its tools start with.
# shellcheck disable=SC2034 # ./run uses it.
readonly ARM_TOOLS=$TOOL_CACHE/aarch64-gcc/bin/aarch64-conda-linux-gnu-

# The libraries that are linked into the programs. The Arm sysroot and the
# packages' licences follow from this list; NOTICE.md needs a row for each.
readonly LIBRARY_PACKAGES=(
  libabsl-dev libbz2-dev libc6-dev libcapstone-dev libdeflate-dev libdw-dev libelf-dev
  libiberty-dev liblzma-dev libprotozero-dev libre2-dev libssl-dev libxxhash-dev
  libzstd-dev nlohmann-json3-dev zlib1g-dev
)
# What the programs embed as text, which is the same for every processor.
readonly EMBEDDED_PACKAGES=(node-d3)
readonly GTEST_PACKAGES=(libgmock-dev libgtest-dev)
readonly BUILD_PACKAGES=(
  binutils pkg-config bazel-skylib "${LIBRARY_PACKAGES[@]}" "${EMBEDDED_PACKAGES[@]}" "${GTEST_PACKAGES[@]}"
)
readonly TEST_PACKAGES=(acl chromium clang gzip libclang-rt-dev linux-perf lld llvm strace xz-utils zstd)
readonly LINT_PACKAGES=(clang-format-22 clang-tidy-22 git shellcheck)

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

# Unpacks Debian's arm64 libraries into $ARM_SYSROOT. apt gets a state of its
# own, so this needs no root, and the machine's packages stay as they are.
need_arm_tools() {
  need_conda aarch64-gcc 'gxx_impl_linux-aarch64>=15'
  has apt-get || die "the Arm libraries come from Debian, so this needs apt-get"
  local packages=("${LIBRARY_PACKAGES[@]}" "${GTEST_PACKAGES[@]}") state=$ARM_SYSROOT/apt deb
  # Security updates reach the sysroot when they have reached the machine.
  local wanted
  wanted=$(dpkg-query -W "${packages[@]}")
  [[ -e $ARM_SYSROOT/.complete && $(<"$ARM_SYSROOT/.complete") == "$wanted" ]] && return

  say "unpacking the Arm libraries into $ARM_SYSROOT"
  rm -rf "$ARM_SYSROOT"
  mkdir -p "$state"/{lists,archives}/partial
  touch "$state/status"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state")
  "${apt[@]}" update >&2 </dev/null
  "${apt[@]}" install -y --download-only --no-install-recommends "${packages[@]}" >&2 </dev/null
  for deb in "$state"/archives/*.deb; do
    dpkg-deb --extract "$deb" "$ARM_SYSROOT"
    dpkg-deb --show "$deb" >>"$ARM_SYSROOT/VERSIONS"
  done
  rm -rf "$state"
  echo "$wanted" >"$ARM_SYSROOT/.complete"
}

need_lint_tools() {
  need_build_tools
  need_packages "${LINT_PACKAGES[@]}"
  has buildifier && return
  need_conda buildifier buildifier
  export PATH=$PATH:$TOOL_CACHE/buildifier/bin
}
