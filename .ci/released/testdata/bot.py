"""A Classic Set player. Usage: python3 bot.py SECONDS host|join|solo [lanset's flags]"""
import itertools
import json
import subprocess
import sys
import threading


def is_set(cards: tuple[str, ...]) -> bool:
    """A card is four letters, one per feature. No feature may have just two values."""
    return all(len(set(feature)) != 2 for feature in zip(*cards))


def move(board: list[str]) -> None:
    found = next(filter(is_set, itertools.combinations(board, 3)), None)
    order = {"do": "claim", "cards": found} if found else {"do": "no-set"}
    print(json.dumps(order), file=lanset.stdin, flush=True)


reaction = float(sys.argv[1])
lanset = subprocess.Popen(["lanset", *sys.argv[2:], "--json"], encoding="utf-8",
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE)
assert lanset.stdout  # it is a pipe
seen: list[str] = []
thinking = threading.Timer(0, print)
for text in lanset.stdout:
    line = json.loads(text)
    if line["type"] == "verdict":
        margin = f" by {line['margin_ms']:.0f} ms" if "margin_ms" in line else ""
        print(f"{line['player']} {line['result']}{margin}", flush=True)
    elif line["type"] == "saved":
        print("saved", line["path"])
    elif line["type"] == "state":
        board = line["board"] if line["phase"] == "playing" else []
        if board != seen:
            seen = board
            thinking.cancel()
            thinking = threading.Timer(reaction, move, [board])
            if board:
                thinking.start()
sys.exit(lanset.wait())
