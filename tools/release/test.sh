#!/usr/bin/env bash
# Uses the committed project from outside the checkout, as its users do. It
# installs and removes the .deb, so run it as root on a throwaway machine,
# through `./run test-release`.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
chmod 755 "$scratch"
clean_up() {
  for workspace in "$scratch"/{clone,from_source,from_tarball}; do
    [[ ! -d $workspace ]] || (cd "$workspace" && bazel clean --expunge) || true
  done
  chmod -R u+w "$scratch"
  rm -rf "$scratch"
}
trap clean_up EXIT
cd "$scratch"

# expect WANTED FOUND
expect() {
  [[ $2 == *"$1"* ]] && return
  echo "expected '$1' in: $2" >&2
  exit 1
}

# refuse PATTERN FOUND
refuse() {
  grep -E "$1" <<<"$2" >&2 || return 0
  echo "did not expect the lines above" >&2
  exit 1
}

git clone -q "file://$root" clone

echo "== What a machine with no packages would install"
mkdir bare
ln -s /bin/false bare/dpkg-query
cat >bare/apt-get <<'END'
#!/bin/sh
[ "$1" = update ] || exec /usr/bin/apt-get --simulate -o Dir::State::status=/dev/null "$@"
END
chmod +x bare/apt-get
would_install() { PATH=$scratch/bare:/usr/bin:/bin AFDO_TOOL_CACHE=$scratch/bare clone/run "$@" 2>&1; }
packages=$(would_install setup)
expect "Inst libdw-dev" "$packages"
refuse '^Inst [^ ]*(chromium|clang|llvm)' "$packages"
expect "Inst chromium" "$(would_install test --no-such-flag || true)"

echo "== A clone, with the README's commands"
(
  cd clone
  ./run afdo_merge -o merged.gcov testdata/a.gcov testdata/b.gcov
  ./run test
  ./run package "$scratch/dist"
)
data=$scratch/clone/testdata
inputs=("$data"/{a,b}.gcov)
merge=$scratch/clone/bazel-bin/afdo/cli/afdo_merge
version=$("$merge" --version | cut -d' ' -f2)
"$merge" -q -o recorded.afdo --program "$data"/recorded/{collatz,collatz.data}

# check_programs PREFIX [COMMAND_PREFIX]...
check_programs() {
  "${@:2}" "$1/bin/afdo_merge" -q -o work/recorded.afdo --program "$data"/recorded/{collatz,collatz.data}
  cmp work/recorded.afdo recorded.afdo
  "${@:2}" "$1/bin/afdo_merge" -q -o work/merged.gcov "${inputs[@]}"
  cmp work/merged.gcov clone/merged.gcov
  expect square "$("${@:2}" "$1/bin/afdo_show" work/merged.gcov)"
  "${@:2}" "$1/bin/afdo_diff" --min-overlap 1 work/merged.gcov clone/merged.gcov >/dev/null
  rm work/{merged.gcov,recorded.afdo}
  local licences=$1/share/doc/afdo-merge/licenses package
  for package in gcc libbz2-dev libc6-dev libcapstone-dev libdw-dev node-d3; do
    expect Copyright "$(<"$licences/$package")"
    expect "$package" "$(<"$licences/VERSIONS")"
  done
}
install -d -o nobody work

echo "== The tarball, as an ordinary user"
as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
"${as_user[@]}" tar -C work --strip-components=1 -xf "dist/afdo_merge-$version-linux-$(uname -m).tar.gz"
check_programs work "${as_user[@]}"
expect "not a dynamic executable" "$(ldd work/bin/afdo_merge 2>&1 || true)"

echo "== The installed .deb"
dpkg --path-include='/usr/share/*' -i "dist/afdo-merge_${version}_$(dpkg --print-architecture).deb"
check_programs /usr
for program in afdo_{merge,show,diff}; do
  expect --help "$(LC_ALL=C man --warnings "$program" 2>warnings)"
  cmp warnings /dev/null
  expect --version "$(bash -c ". /usr/share/bash-completion/completions/$program
    _$program $program --vers; echo \${COMPREPLY[*]}")"
  expect "_$program" "$(zsh -fc "autoload compinit; compinit -uD; zsh -n \$fpath[(r)*vendor-completions]/_$program &&
    echo \$_comps[$program]")"
done
dpkg --purge afdo-merge

echo "== The packages for AArch64"
mkdir arm
tar -C arm --strip-components=1 -xf "dist/afdo_merge-$version-linux-aarch64.tar.gz"
check_programs arm qemu-aarch64
expect arm64 "$(dpkg-deb --field "dist/afdo-merge_${version}_arm64.deb" Architecture)"
dpkg-deb --extract "dist/afdo-merge_${version}_arm64.deb" arm_deb
check_programs arm_deb/usr qemu-aarch64

# enter_workspace NAME: makes it from the files that the docs show.
enter_workspace() {
  mkdir -p "$scratch/$1"/{profiles/{hosts,recordings,runs},tool}
  cd "$scratch/$1"
  awk '/^```/ { file = sub(/^```[a-z]+ file=/, "") ? $0 : ""; next } file { print > file }' \
    ../clone/docs/{bazel,library}.md
  local cpu host
  for cpu in x86_64 aarch64; do
    # An Arm machine builds no tarball for x86-64, and Bazel must not fetch one.
    sed -i "s,SHA256_${cpu^^},$(cat ../dist/*"-$cpu.tar.gz" | sha256sum | cut -c-64)," WORKSPACE MODULE.bazel
  done
  sed -i "s,GIT_URL,file://$root,; s,COMMIT,$(git -C ../clone rev-parse HEAD),
    s,RELEASE_URL,file://$scratch/dist,; s,VERSION,$version," WORKSPACE MODULE.bazel
  for host in {000..999}; do cp "${inputs[0]}" "profiles/hosts/$host.gcov"; done
  for host in {00..69}; do
    cp "$data/recorded/collatz.data" "profiles/recordings/$host.data"
    cp "$data/instr/clang19/pgo/a.profraw" "profiles/runs/$host.profraw"
  done
  cp "$data/recorded/collatz" profiles/server
  cp "${inputs[1]}" profiles/bench.gcov
  cp "${inputs[0]}" profiles/last_release.gcov
}

# check_rules BAZEL_COMMAND...
check_rules() {
  "$@" test //profiles/...
  cp "${inputs[1]}" profiles/hosts/567.gcov
  local rerun target
  rerun=$("$@" build --subcommands //profiles:release 2>&1 | grep -o "action 'Merging [^']*")
  expect "<4>" "<$(wc -l <<<"$rerun")>"
  "$merge" -q --gcc 16 -o - --weighted-input=0.5,profiles/hosts profiles/bench.gcov | cmp - bazel-bin/profiles/release.afdo
  "$merge" -q -o - --program profiles/server profiles/recordings | cmp - bazel-bin/profiles/recorded.afdo
  "$merge" -q -o - profiles/runs | cmp - bazel-bin/profiles/app.profdata

  # Nothing tells the rule what these are, so they reach a shard.
  mkdir hidden
  for target in recording{1,2,3}; do cp profiles/recordings/00.data "hidden/$target"; done
  for target in run{1,2,3}; do cp profiles/runs/00.profraw "hidden/$target"; done
  cat >hidden/BUILD <<'END'
load("@afdo_merge//bazel:defs.bzl", "afdo_profile")
afdo_profile(name = "recordings", srcs = glob(["recording*"]), fan_in = 2)
afdo_profile(name = "runs", srcs = glob(["run*"]), fan_in = 2)
afdo_profile(name = "flat", srcs = glob(["run*"]), fan_in = 0, normalize = True)
END
  expect "no samples of none" "$("$@" build //hidden:recordings 2>&1 || true)"
  expect "set fan_in = 0" "$("$@" build //hidden:runs 2>&1 || true)"
  "$@" build //hidden:flat
}

# compilations BAZEL_COMMAND...: lists those that the rules depend on.
compilations() { "$@" aquery 'mnemonic(CppCompile,deps(//profiles/...))'; }

echo "== A module that takes the tarball's programs, in Bazel 9"
enter_workspace module
rm WORKSPACE
"$root/tools/release/stand_in_modules.sh" "$AFDO_NEWEST_BAZEL-real" "$scratch/stand_ins" >.bazelrc
# It runs no server, and with the stand-ins it could compile nothing.
check_rules env -u JAVA_HOME "$AFDO_NEWEST_BAZEL" "--output_base=$scratch/newest" \
  "--server_javabase=${AFDO_NEWEST_BAZEL%/bin/*}/lib/jvm"

echo "== A WORKSPACE that takes the tarball's programs"
enter_workspace from_tarball
check_rules bazel
actions=$(compilations bazel)
refuse Compiling "$actions"

echo "== A WORKSPACE that builds the programs and the library, as for 0.2.0"
enter_workspace from_source
sed -i '/^afdo_merge_dependencies(/,/^})/c afdo_merge_dependencies()' WORKSPACE
expect Compiling "$(compilations bazel | grep -m1 Compiling || true)"
check_rules bazel
bazel build //tool:sum
expect "4 functions" "$(bazel-bin/tool/sum sum.gcov "${inputs[@]}")"
cmp sum.gcov ../clone/merged.gcov

echo "The release works."
