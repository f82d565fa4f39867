// A real lanset that serves the page, and scripts that sit at its table. .ci/browsers sets the network up.

import { spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";

const { LANSET, LANSET_ADDRESS } = process.env;
if (!LANSET || !LANSET_ADDRESS) throw new Error("run these tests with .ci/browsers");

/** This many ms only turn a hang into a failure. */
export const GIVE_UP = 30_000;

/** Waits until a check gives something. */
export async function until(what, check) {
  for (const end = Date.now() + GIVE_UP; Date.now() < end; await sleep(25)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export function* triples(cards) {
  for (let i = 0; i < cards.length; i++) {
    for (let j = 0; j < i; j++) for (let k = 0; k < j; k++) yield [cards[i], cards[j], cards[k]];
  }
}

export const isSet = (cards) => [...cards[0]].every((_, f) => new Set(cards.map((card) => card[f])).size !== 2);
export const setsIn = (cards) => [...triples(cards)].filter(isSet);
export const noSetIn = (cards) => [...triples(cards)].find((three) => !isSet(three));

/** Somebody who speaks the JSON lines. */
class Script {
  lines = [];
  constructor(write) {
    this.do = (verb, fields) => write(JSON.stringify({ do: verb, ...fields }));
  }
  all(type) {
    return this.lines.filter((line) => line.type === type);
  }
  get state() {
    return this.lines.findLast((line) => line.type === "state");
  }
  seat(name) {
    return this.state?.players.find((player) => player.name === name);
  }
  sees(what, check) {
    return until(what, () => this.state && check(this.state) && this.state);
  }
  async aSet() {
    const { board } = await this.sees("a set", (s) => s.phase === "playing" && setsIn(s.board).length);
    return setsIn(board)[0];
  }
  /** Has somebody take one set, and waits for the cards that follow it. */
  async score(by = this, cards = undefined) {
    const { you } = by.state, before = this.seat(you).score;
    by.do("claim", { cards: cards ?? await this.aSet() });
    await this.sees("the point", (s) => this.seat(you).score > before && s.phase !== "dealing");
  }
}

/** Opens a table, whose laptop's player is p1. It closes with the test. */
export async function host(t, ...flags) {
  const dir = mkdtempSync(join(tmpdir(), "lanset-"));
  const child = spawn(LANSET, ["host", "--name", "p1", "--table", "kitchen", "--web", "--json", "--stay", "--no-mdns",
    "--listen", `${LANSET_ADDRESS}:0`, "--data-dir", dir, ...flags], { stdio: ["pipe", "pipe", "inherit"] });
  const table = new Script((line) => child.stdin.write(`${line}\n`)), sockets = [];
  createInterface(child.stdout).on("line", (line) => table.lines.push(JSON.parse(line)));
  t.after(async () => {
    for (const socket of sockets) socket.terminate();
    if (child.kill("SIGKILL")) await once(child, "exit");
    rmSync(dir, { recursive: true });
  });
  table.url = (await until("the page", () => table.all("web")[0])).url;

  table.guest = async (name) => {
    const socket = new WebSocket(`${table.url.replace("http", "ws")}socket`);
    const guest = new Script((line) => socket.send(line));
    sockets.push(socket);
    socket.on("message", (line) => guest.lines.push(JSON.parse(line)));
    await once(socket, "open");
    const commit = createHash("sha256").update(randomBytes(32)).digest("hex");
    guest.do("sit", { name, secret: randomBytes(32).toString("hex"), commit });
    await guest.sees("a seat", (s) => s.you);
    guest.hangUp = () => socket.terminate();
    return guest;
  };
  return table;
}
