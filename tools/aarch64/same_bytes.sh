#!/usr/bin/env bash
# Usage: same_bytes.sh NATIVE_DIRECTORY ARM_DIRECTORY ARM_TOOL_PREFIX [SAMPLED_PROFILE]...
# Gives the same commands to the programs in both directories, and fails unless
# all that they write and print has the same bytes.
set -euo pipefail

data=$(readlink -f "$(dirname "$0")/../../testdata")
native=$(readlink -f "$1")
arm=$(readlink -f "$2")
more=()
for profile in "${@:4}"; do more+=("$(readlink -f "$profile")"); done
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch"/{in,native,arm}
in=$scratch/in

# sample NAME TOOL_PREFIX: builds a program, and makes up two recordings of it in
# text: one of plain samples, from which counts are estimated, and one of ranges.
sample() {
  "${2}g++" -O2 -g -o "$in/$1" "$data/instr/src/demo.cc"
  "${2}objdump" -d -j .text --no-show-raw-insn "$in/$1" |
    awk -F '[ :]+' '/^ +[0-9a-f]+:/ { print $2, 1 + NR * NR * 7919 % 1009 }' >"$in/counts"
  awk '{ lines = lines $1 ":" $2 "\n" } END { print "0\n" NR "\n" lines "0" }' "$in/counts" >"$in/$1.samples"
  awk '{ lines = lines $1 "-" $1 ":" $2 "\n" } END { print NR "\n" lines "0\n0" }' "$in/counts" >"$in/$1.ranges"
}
sample native ""
sample arm "$3"

# Counts beyond 2^53 show a weight's last bit, and names beyond ASCII the sign of char.
mkdir "$in/dated"
for day in 01 04 09 10 17 28; do
  printf '%s\n' "main:900719925474099$day:1" " 1: 900719925474099$day zebra:7 éclair:7" \
    'éclair:50:7' ' 1: 50' 'zebra:50:7' ' 1: 50' >"$in/dated/2020-01-$day.txt"
done

# run PROGRAM ARGUMENT...: it must succeed. Each command has its own directory.
run() {
  mkdir "$((++step))"
  (cd "$step" && echo "$*" >"command" && "${start[@]}" "$programs/$1" "${@:2}" >stdout 2>stderr) ||
    { cat "$step"/{command,stderr} >&2 && exit 1; }
}
merge() { run afdo_merge -o out --manifest manifest.json "$@"; }

look() {
  run afdo_show --all "$@"
  run afdo_show --json --html page.html --pprof pprof.gz "$@"
}

compare() {
  run afdo_diff "$@"
  run afdo_diff --json --html page.html "$@"
}

sampled() {
  local options
  for options in --gcov_version={legacy,1,2,3} --gcc={9,12,16} --format={text,binary,extbinary} \
    '--format=extbinary --use-md5 --compress-all-sections --split-layout' \
    --verbatim --normalize --flatten '--coverage=90 --sample_threshold_frac=0.01'; do
    # shellcheck disable=SC2086 # Some are several words.
    merge $options --weighted-input="0.37,$1" --weighted-input="2.9,$2"
  done
  look "$1"
  compare "$1" "$2"
}

commands() {
  local step=0 suffix days profile directory options target recording
  sampled "$data"/{a,b}.gcov
  sampled "$data"/llvm/{monday,tuesday}.txt
  sampled "$in"/dated/2020-01-{01,28}.txt
  for profile in "$data"/llvm/{contexts.txt,probes.txt,vtables.afdo} "${more[@]}"; do
    merge --weighted-input="0.37,$profile"
    merge --output-size-limit=100K "$profile"
    look "$profile"
  done
  for suffix in gz xz zst; do run afdo_merge -o "out.$suffix" "$data"/{a,b}.gcov; done
  for days in 0.7 3 7 10 30 33; do
    merge --half-life="$days" --as-of=2020-01-31 "$in/dated"
    merge --half-life="$days" --normalize "$in/dated"
  done
  compare "$in/dated"

  for directory in "$data"/gcda/gcc*; do
    for options in --scale=1/3 --normalize; do
      merge "$options" --weighted-input="0.37,$directory/a" "$directory"/{b,c}
    done
    look "$directory/abc"
    compare "$directory"/{a,b}
  done

  for profile in "$data"/instr/*/*/abc.profdata; do
    directory=${profile%/*}
    merge --text "$directory"/{a,b,c}.profraw
    merge --weighted-input="0.37,$directory/a.profraw" "$directory"/{b.profraw,abc.profdata}
  done
  look "$data/instr/clang22/vtable/abc.profdata"
  compare "$data"/instr/clang19/pgo/{a,b,c}.profraw

  for options in --gcc=12 --gcc=16 --format=extbinary; do
    merge "$options" --program "$data"/recorded/{collatz,collatz.data}
    for target in native arm; do
      for recording in "$in/$target".{samples,ranges}; do
        merge "$options" --program "$in/$target" --weighted-input="0.37,$recording"
      done
      merge "$options" --normalize --program "$in/$target"{,.samples,.ranges}
    done
  done
  look --program "$data"/recorded/{collatz,collatz.data}
}

cd "$scratch/native"
programs=$native start=()
commands
cd ../arm
programs=$arm start=(qemu-aarch64)
commands
cd ..
if ! diff -rq native arm; then
  trap - EXIT
  echo "The outputs differ. They are in $scratch, each beside its command." >&2
  exit 1
fi
echo "$(find arm -name command | wc -l) commands gave the same bytes on both processors."
