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
  # A small table draws the plainest picture. Some mistakes need the patch's own seed.
  game=--seed=$(sed -n 's/^Seed: //p' "$patch")
  failed="FAILED: check .$(sed -n 's/^Check: //p' "$patch")"
  for small in '--peers=3 --calm' --peers=2 --peers=3; do
    # shellcheck disable=SC2086
    seed=$(sim $small --games 20 | grep "$failed" | cut -d ' ' -f 2 | sort -n | head -n 1)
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
  read -r package test <<END
$(sed -n 's/^Test: //p' "$patch")
END
  cp "$package"/*_test.go "$copy/$package"
  build
  # shellcheck disable=SC2086
  if sim $game --games 1 >"$copy/check.txt" &&
    go test -C "$copy" -trimpath -vet=off -run "^$test\$" "$package" >"$copy/check.txt" &&
    sim --seed 1 --games "$games" >"$copy/check.txt"; then
    echo "mended: the directed test, the failing game and $games more games pass"
  else
    grep -A 1 FAIL "$copy/check.txt" | head -n 2
    echo "not mended"
    exit 1
  fi
}

"$action"
