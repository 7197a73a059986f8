# shellcheck shell=bash
# Installs and packages the built programs. Sourced by ./run.

# The Debian packages whose code is linked into the programs.
readonly LINKED_PACKAGES=(
  libabsl-dev libc6-dev libelf-dev libre2-dev libssl-dev libstdc++6 libzstd-dev
  libiberty-dev liblzma-dev libprotozero-dev libxxhash-dev nlohmann-json3-dev node-d3 zlib1g-dev
  libbz2-dev libcapstone-dev libdw-dev
)

# install_into PREFIX
install_into() {
  local main program share=$1/share
  mkdir -p "$share"/{man/man1,bash-completion/completions,zsh/site-functions,doc/afdo-merge}
  for main in "$ROOT"/afdo/cli/*_main.cc; do
    program=afdo_$(basename "$main" _main.cc)
    install -D -s "$ROOT/bazel-bin/afdo/cli/$program" "$1/bin/$program"
    "$1/bin/$program" --generate man | gzip -9n >"$share/man/man1/$program.1.gz"
    "$1/bin/$program" --generate bash >"$share/bash-completion/completions/$program"
    "$1/bin/$program" --generate zsh >"$share/zsh/site-functions/_$program"
  done
  install -m 644 -t "$share/doc/afdo-merge" "$ROOT"/{README.md,CHANGELOG.md,LICENSE,NOTICE.md}
  install -D -m 644 -t "$share/doc/afdo-merge/docs" "$ROOT"/docs/*.{md,png}
}

# package_into DIRECTORY: writes a tarball and a .deb, with the same bytes for
# the same commit and system libraries.
package_into() (
  umask 022
  local stage version name package docs architecture
  stage=$(mktemp -d)
  trap 'rm -rf "$stage"' EXIT
  chmod 755 "$stage"
  mkdir -p "$1"
  SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git -C "$ROOT" log -1 --format=%ct)}
  export SOURCE_DATE_EPOCH

  install_into "$stage/usr"
  docs=$stage/usr/share/doc/afdo-merge
  for package in "${LINKED_PACKAGES[@]}"; do
    install -D -m 644 "/usr/share/doc/$package/copyright" "$docs/licenses/$package"
  done
  install -m 644 -t "$docs/licenses" /usr/share/common-licenses/{GPL-2,GPL-3,LGPL-2.1,LGPL-3}
  dpkg-query -W "${LINKED_PACKAGES[@]}" >"$docs/licenses/VERSIONS"
  cp "$ROOT/NOTICE.md" "$docs/copyright"

  version=$("$stage/usr/bin/afdo_merge" --version | cut -d' ' -f2)
  name=afdo_merge-$version-linux-$(uname -m)
  tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" \
    --transform="s,^usr,$name," -c usr | gzip -9n >"$1/$name.tar.gz"
  say "wrote $1/$name.tar.gz"

  mv "$stage"/usr/share/zsh/{site-functions,vendor-completions}
  architecture=$(dpkg --print-architecture)
  mkdir "$stage/DEBIAN"
  cat >"$stage/DEBIAN/control" <<END
Package: afdo-merge
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The afdo_merge authors}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk --apparent-size "$stage/usr" | cut -f1)
Section: devel
Priority: optional
Description: merge, inspect and compare compiler profiles
 Exact, reproducible merging of GCC AutoFDO profiles, instrumented .gcda trees,
 and LLVM's sample and instrumentation profiles.
END
  name=afdo-merge_${version}_$architecture.deb
  dpkg-deb --root-owner-group --build "$stage" "$1/$name" >/dev/null
  say "wrote $1/$name"
)
