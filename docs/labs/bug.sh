#!/bin/sh
# Puts one deliberate break into a copy of the source, and says when it is mended.
# Run it from the root of the repository.
#
#   sh docs/labs/bug.sh start N        copy the source to lab/bugN, with break N in it
#   sh docs/labs/bug.sh check N [200]  run its directed test, its seed and 200 more games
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
field() { sed -n "s/^$1: //p" "$patch"; }
mode=$(field Mode)

# With -trimpath a copy shares the build cache with the others.
build() { go build -C "$copy" -trimpath -buildvcs=false -o lanset ./cmd/lanset; }
sim() { "$copy/lanset" sim ${mode:+"--mode=$mode"} "$@"; }

# Runs the test that is aimed at the mistake, as the source has it.
directed() {
  package=$(field Test | cut -d ' ' -f 1)
  cp "$package"/*_test.go "$copy/$package"
  go test -C "$copy" -trimpath -vet=off -run "^$(field Test | cut -d ' ' -f 2)\$" "$package"
}

start() {
  rm -rf "$copy"
  mkdir -p "$copy"
  cp -RL go.mod go.sum cmd consensus engine internal p2p ui "$copy"
  rm -r "$copy/consensus/sim/breaks"
  GIT_CEILING_DIRECTORIES=$PWD/lab git -C "$copy" apply "$patch"
  build
  seed=$(field Seed) peers=$(field Peers)
  game="--seed=${seed:-1} ${peers:+--peers=$peers}"
  echo "$game" >"$copy/game"
  if [ -z "$seed" ]; then
    directed || true
    echo "the source is in $copy; no known game reaches this mistake, so begin with that test"
    return
  fi
  # A small table draws the plainest picture. Some mistakes need the patch's own seed.
  for small in '--peers=3 --calm' --peers=2 --peers=3; do
    # shellcheck disable=SC2086
    seed=$(sim $small --games 20 | grep "FAILED: check .$(field Check)" | cut -d ' ' -f 2 | sort -n | head -n 1)
    if [ -n "$seed" ]; then
      game="--seed=$seed $small"
      break
    fi
  done
  echo "$game" >"$copy/game"
  # shellcheck disable=SC2086
  sim $game --log --draw "$copy/failure.svg" --last 20 || true
  echo "the source is in $copy, and the last moments are drawn in $copy/failure.svg"
}

check() {
  game=$(cat "$copy/game")
  build
  # shellcheck disable=SC2086
  if { sim $game --games 1 && directed && sim --seed 1 --games "$games"; } >"$copy/check.txt"; then
    echo "mended: the directed test, the failing game and $games more games pass"
  else
    grep -A 1 FAIL "$copy/check.txt" | head -n 2
    echo "not mended"
    exit 1
  fi
}

"$action"
