#!/usr/bin/env bash
# Uses the committed project from outside the checkout, as its users do. It
# installs and removes the .deb, so run it as root on a throwaway machine,
# through `./run test-release`.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
chmod 755 "$scratch"
clean_up() {
  for workspace in "$scratch"/{clone,consumer}; do
    [[ ! -d $workspace ]] || (cd "$workspace" && bazel clean --expunge) || true
  done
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

echo "== A clone, with the README's commands"
git clone -q "file://$root" clone
(
  cd clone
  ./run afdo_merge -o merged.gcov testdata/a.gcov testdata/b.gcov
  ./run test
  ./run package "$scratch/dist"
)
inputs=("$scratch"/clone/testdata/{a,b}.gcov)

# check_programs BIN_DIRECTORY [COMMAND_PREFIX]...
check_programs() {
  "${@:2}" "$1/afdo_merge" -q -o work/merged.gcov "${inputs[@]}"
  cmp work/merged.gcov clone/merged.gcov
  expect square "$("${@:2}" "$1/afdo_show" work/merged.gcov)"
  "${@:2}" "$1/afdo_diff" --min-overlap 1 work/merged.gcov clone/merged.gcov >/dev/null
  rm work/merged.gcov
}
install -d -o nobody work

echo "== The tarball, as an ordinary user"
as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
"${as_user[@]}" tar -C work --strip-components=1 -xf dist/*.tar.gz
check_programs work/bin "${as_user[@]}"
expect "not a dynamic executable" "$(ldd work/bin/afdo_merge 2>&1 || true)"

echo "== The installed .deb"
dpkg --path-include='/usr/share/*' -i dist/*.deb
check_programs /usr/bin
for program in afdo_{merge,show,diff}; do
  expect --help "$(LC_ALL=C man --warnings "$program" 2>warnings)"
  cmp warnings /dev/null
  expect --version "$(bash -c ". /usr/share/bash-completion/completions/$program
    _$program $program --vers; echo \${COMPREPLY[*]}")"
  expect "_$program" "$(zsh -fc "autoload compinit; compinit -uD; zsh -n \$fpath[(r)*vendor-completions]/_$program &&
    echo \$_comps[$program]")"
done
dpkg --purge afdo-merge

echo "== Another workspace, from the docs"
mkdir -p consumer/{profiles/hosts,tool}
cd consumer
awk '/^```/ { file = sub(/^```[a-z]+ file=/, "") ? $0 : ""; next } file { print > file }' \
  ../clone/docs/{bazel,library}.md
sed -i "s,GIT_URL,file://$root,; s,COMMIT,$(git -C ../clone rev-parse HEAD)," WORKSPACE
for host in {000..999}; do cp "${inputs[0]}" "profiles/hosts/$host.gcov"; done
cp "${inputs[1]}" profiles/bench.gcov
cp "${inputs[0]}" profiles/last_release.gcov
bazel test //...
expect "4 functions" "$(bazel-bin/tool/sum sum.gcov "${inputs[@]}")"
cmp sum.gcov ../clone/merged.gcov

cp "${inputs[1]}" profiles/hosts/567.gcov
rerun=$(bazel build --subcommands //profiles:release 2>&1 | grep -o "action 'Merging [^']*")
echo "$rerun"
expect "<4>" "<$(wc -l <<<"$rerun")>"
../work/bin/afdo_merge -q --gcc 12 -o flat.gcov --weighted-input=0.5,profiles/hosts profiles/bench.gcov
cmp flat.gcov bazel-bin/profiles/release.afdo

echo "The release works."
