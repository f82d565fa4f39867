"""Checks a game's first deal. Usage: python3 deal.py STEPS.jsonl [PLAYER]

STEPS.jsonl is what `lanset trace --json` printed. If PLAYER is named, one bit of
that player's link is changed first. It knows the full deck of 81 cards.
"""
import hashlib
import itertools
import json
import sys
from collections.abc import Iterator
from typing import TypedDict


class Member(TypedDict):
    name: str
    key: str


class State(TypedDict):
    pack: str
    board: list[str]


class Step(TypedDict, total=False):
    """The fields of a step that are read here."""

    kind: str
    epoch: int
    peer: int
    name: str
    table: str
    roster: list[Member]
    link: str
    commitment: str
    state: State


def sha256(*parts: bytes) -> bytes:
    return hashlib.sha256(b"".join(parts)).digest()


def commitment(table: str, epoch: int, key: str, count: int, link: bytes) -> str:
    """What a peer promised, if count of its links came before this one."""
    return sha256(b"lanset commit 1", bytes.fromhex(table), epoch.to_bytes(8, "big"),
                  bytes.fromhex(key), count.to_bytes(8, "big"), link).hex()


def shuffle(seed: bytes) -> Iterator[str]:
    """Yields the cards that a seed deals from a new deck."""
    deck = ["".join(card) for card in itertools.product("123", "RGP", "FSO", "OSD")]
    stream = hashlib.shake_128(seed).digest(8 * len(deck))
    for at in range(0, len(stream), 8):
        # lanset skips the few highest numbers, to have no bias: one draw in 10^17.
        i = int.from_bytes(stream[at:at + 8], "big") % len(deck)
        yield deck[i]
        deck[i] = deck[-1]
        deck.pop()


def check(steps: list[Step], changed: str) -> None:
    dealt = next((i for i, step in enumerate(steps) if "state" in step and any(step["state"]["board"])), None)
    if dealt is None or steps[dealt]["state"]["pack"] != "full" or steps[dealt]["kind"] != "reveal":
        sys.exit("this needs a game that deals the full deck face up, such as Classic")
    epoch = [step for step in steps[:dealt + 1] if step["epoch"] == steps[dealt]["epoch"]]
    promised = {step["peer"]: step["commitment"] for step in epoch if step["kind"] == "commit"}
    reveals = sorted((step for step in epoch if step["kind"] == "reveal"), key=lambda step: step["peer"])
    if [step["peer"] for step in reveals] != sorted(promised):
        sys.exit("this game's first deal ran over two epochs; try another game")
    if changed and changed not in (step["name"] for step in reveals):
        sys.exit(f"nobody named {changed} took part in the deal")

    links = []
    for step in reveals:
        link = bytearray.fromhex(step["link"])
        if step["name"] == changed:
            link[-1] ^= 1
        links.append(bytes(link))
        key = epoch[0]["roster"][step["peer"]]["key"]
        found = commitment(epoch[0]["table"], step["epoch"], key, 0, links[-1])
        print(f"{step['name']} committed to {promised[step['peer']]}")
        print(f"   revealed     {link.hex()}")
        print(f"   which gives  {found}: {'kept' if found == promised[step['peer']] else 'BROKEN'}")

    seed, board = sha256(b"lanset roll 1", *links), steps[dealt]["state"]["board"]
    cards = list(itertools.islice(shuffle(seed), len(board)))
    print("seed           ", seed.hex())
    print("that deals     ", *cards)
    print("the table dealt", *board)
    print(f"{sum(a == b for a, b in zip(cards, board))} of {len(board)} cards match")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with open(sys.argv[1], encoding="utf-8") as lines:
        check([json.loads(line) for line in lines], "".join(sys.argv[2:]))
