# shellcheck shell=bash
# Installs and packages the built programs. Sourced by ./run.

# install_into PREFIX PROGRAMS_DIRECTORY STRIP_PROGRAM
install_into() {
  local main program share=$1/share
  mkdir -p "$share"/{man/man1,bash-completion/completions,zsh/site-functions,doc/afdo-merge}
  for main in "$ROOT"/afdo/cli/*_main.cc; do
    program=afdo_$(basename "$main" _main.cc)
    install -D -s "--strip-program=$3" "$2/$program" "$1/bin/$program"
    # The installed program may be for another processor.
    "$PROGRAMS/$program" --generate man | gzip -9n >"$share/man/man1/$program.1.gz"
    "$PROGRAMS/$program" --generate bash >"$share/bash-completion/completions/$program"
    "$PROGRAMS/$program" --generate zsh >"$share/zsh/site-functions/_$program"
  done
  install -m 644 -t "$share/doc/afdo-merge" "$ROOT"/{README.md,CHANGELOG.md,LICENSE,NOTICE.md}
  install -D -m 644 -t "$share/doc/afdo-merge/docs" "$ROOT"/docs/*.{md,png}
}

# copy_licences DIRECTORY SYSTEM_ROOT PACKAGE...
copy_licences() {
  local package
  for package in "${@:3}"; do
    install -D -m 644 "$2/usr/share/doc/$package/copyright" "$1/$package"
    if [[ $2 == "$ARM_SYSROOT" ]]; then
      grep "^$package"$'\t' "$ARM_SYSROOT/VERSIONS"
    else
      dpkg-query -W "$package"
    fi >>"$1/VERSIONS"
  done
}

# package_into DIRECTORY native|cross: writes a tarball and a .deb, with the
# same bytes for the same commit and system libraries.
package_into() (
  umask 022
  local stage version name docs machine architecture system tools
  stage=$(mktemp -d)
  trap 'rm -rf "$stage"' EXIT
  chmod 755 "$stage"
  mkdir -p "$1"
  SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git -C "$ROOT" log -1 --format=%ct)}
  export SOURCE_DATE_EPOCH

  if [[ $2 == cross ]]; then
    machine=aarch64 architecture=arm64 system=$ARM_SYSROOT tools=$ARM_TOOLS
    install_into "$stage/usr" "$ARM_PROGRAMS" "${tools}strip"
  else
    machine=$(uname -m) architecture=$(dpkg --print-architecture) system='' tools=''
    install_into "$stage/usr" "$PROGRAMS" strip
  fi
  docs=$stage/usr/share/doc/afdo-merge
  copy_licences "$docs/licenses" "$system" "${LIBRARY_PACKAGES[@]}"
  copy_licences "$docs/licenses" "" "${EMBEDDED_PACKAGES[@]}"
  # The C++ runtime is the compiler's own. Debian's has the same licence.
  install -m 644 /usr/share/doc/libstdc++6/copyright "$docs/licenses/gcc"
  printf 'gcc\t%s\n' "$("${tools}gcc" -dumpfullversion)" >>"$docs/licenses/VERSIONS"
  install -m 644 -t "$docs/licenses" /usr/share/common-licenses/{Apache-2.0,GPL-2,GPL-3,LGPL-2,LGPL-2.1,LGPL-3}
  cp "$ROOT/NOTICE.md" "$docs/copyright"

  version=$("$PROGRAMS/afdo_merge" --version | cut -d' ' -f2)
  name=afdo_merge-$version-linux-$machine
  tar -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" \
    --transform="s,^usr,$name," -c usr | gzip -9n >"$1/$name.tar.gz"
  say "wrote $1/$name.tar.gz"

  mv "$stage"/usr/share/zsh/{site-functions,vendor-completions}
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
