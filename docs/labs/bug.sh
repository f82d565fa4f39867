#!/bin/sh
# Puts one deliberate break into a copy of the source, and says when it is mended.
# Run it from the root of the repository.
#
#   sh docs/labs/bug.sh start N        copy the source to lab/bugN, with break N in it
#   sh docs/labs/bug.sh check N [200]  build lab/bugN, and play its seed and 200 more games
set -eu

action=${1:-} number=${2:-} games=${3:-200}
set -- consensus/sim/breaks/*.patch
case $action:$number in
start:[1-9] | start:[1-9][0-9] | check:[1-9] | check:[1-9][0-9]) ;;
*) number=0 ;;
esac
if [ ! -f "$1" ] || [ "$number" -lt 1 ] || [ "$number" -gt $# ]; then
  echo "from the root of the repository, run: sh docs/labs/bug.sh start|check N, with N from 1 to $#" >&2
  exit 2
fi
shift $((number - 1))
patch=$PWD/$1 copy=lab/bug$number
mode=$(sed -n 's/^Mode: /--mode=/p' "$patch")

# With -trimpath a copy shares the build cache with the others.
build() { go build -C "$copy" -trimpath -buildvcs=false -o lanset ./cmd/lanset; }
sim() { "$copy/lanset" sim ${mode:+"$mode"} "$@"; }

start() {
  rm -rf "$copy"
  mkdir -p "$copy"
  cp -RL go.mod go.sum cmd consensus engine internal p2p ui "$copy"
  rm -r "$copy/consensus/sim/breaks"
  GIT_CEILING_DIRECTORIES=$PWD/lab git -C "$copy" apply "$patch"
  build
  # Any change to the protocol changes what a seed plays, so look on from the patch's.
  seed=$(sed -n 's/^Seed: //p' "$patch")
  last=$((seed + 3000))
  while sim --seed "$seed" --games 1 >/dev/null; do
    seed=$((seed + 1))
    if [ "$seed" -gt "$last" ]; then
      echo "no seed up to $last fails" >&2
      exit 1
    fi
  done
  echo "$seed" >"$copy/seed"
  sim --seed "$seed" --log --draw "$copy/failure.svg" --last 60 || true
  echo "the source is in $copy, and the last moments are drawn in $copy/failure.svg"
}

check() {
  seed=$(cat "$copy/seed")
  build
  if sim --seed "$seed" --games 1 >"$copy/check.txt" && sim --seed $((seed + 1)) --games "$games" >"$copy/check.txt"; then
    echo "mended: seed $seed and $games more games pass"
  else
    grep -A 1 FAILED "$copy/check.txt" | head -n 2
    echo "not mended"
    exit 1
  fi
}

"$action"
