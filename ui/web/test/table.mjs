// Real laptops that serve the page, and scripts that sit at their table. .ci/browsers sets the network up.

import { execFileSync, spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";

const { LANSET, LANSET_NETWORK } = process.env;
if (!LANSET || !LANSET_NETWORK) throw new Error("run these tests with .ci/browsers");

/** This many ms only turn a hang into a failure. */
export const GIVE_UP = Number(process.env.LANSET_GIVE_UP ?? 60_000);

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
  /** Waits for a player to have these fields. */
  finds(name, fields) {
    const fits = () => Object.entries(fields).every(([field, value]) => this.seat(name)?.[field] === value);
    return this.sees(`${name} to have ${JSON.stringify(fields)}`, fits);
  }
  get names() {
    return this.state.players.map(({ name }) => name);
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

/** The browsers have the first address. */
let machines = 1;

/** A machine with an address and a data folder of its own. Whatever runs on it ends with the test. */
export function machine(t) {
  const address = `${LANSET_NETWORK}.${++machines}`, dir = mkdtempSync(join(tmpdir(), "lanset-")), laptops = [];
  t.after(async () => {
    for (const laptop of laptops) await laptop.die();
    rmSync(dir, { recursive: true });
  });
  function run(...args) {
    const child = spawn(LANSET, [...args, "--json", "--no-mdns", "--listen", `${address}:7381`, "--data-dir", dir],
      { stdio: ["pipe", "pipe", "inherit"] });
    const laptop = new Script((line) => child.stdin.write(`${line}\n`)), exited = once(child, "exit");
    createInterface(child.stdout).on("line", (line) => laptop.lines.push(JSON.parse(line)));
    laptops.push(laptop);
    return Object.assign(laptop, {
      addr: `${address}:7381`,
      signal: (name) => child.kill(name),
      die: () => child.kill("SIGKILL") && exited,
      guest: (name) => guest(t, laptop.url, name),
      async serves() {
        laptop.url = (await until("the page", () => laptop.all("web")[0])).url;
        return laptop;
      },
    });
  }
  return { address, run };
}

/** The flags of a table that p1 opens. */
export const HOST = ["host", "--name", "p1", "--table", "kitchen", "--web", "--stay", "--countdown", "0s"];
/** With these, a race always has a set on its board. */
export const BRISK = ["--auto-deal", "0s"];

export const host = (t, ...flags) => machine(t).run(...HOST, ...flags).serves();
export const joiner = (t, table, name, ...flags) =>
  machine(t).run("join", table.addr, "--name", name, "--stay", ...flags);

/** Seats a script through the page's socket. */
async function guest(t, url, name) {
  // From the laptop's own address, since another machine may take only a few seats.
  const socket = new WebSocket(`${url.replace("http", "ws")}socket`, { localAddress: new URL(url).hostname });
  const script = new Script((line) => socket.send(line));
  script.hangUp = () => socket.terminate();
  t.after(script.hangUp);
  socket.on("message", (line) => script.lines.push(JSON.parse(line)));
  await once(socket, "open");
  const commit = createHash("sha256").update(randomBytes(32)).digest("hex");
  script.do("sit", { name, secret: randomBytes(32).toString("hex"), commit });
  await script.sees(`a seat for ${name}`, (s) => s.you || script.all("seated")[0]);
  return script;
}

/** Drops every packet between some laptops and their pages while a function runs, as when the Wi-Fi goes. */
export async function outage(laptops, meanwhile) {
  const nft = (input) => execFileSync("nft", ["-f", "-"], { input }), urls = laptops.map(({ url }) => new URL(url));
  const name = `inet outage_${urls[0].hostname}`, rules = urls.map(({ hostname, port }) =>
    `ip daddr ${hostname} tcp dport ${port} drop; ip saddr ${hostname} tcp sport ${port} drop;`);
  nft(`table ${name} { chain in { type filter hook input priority 0; ${rules.join(" ")} }; }`);
  try {
    await meanwhile();
  } finally {
    nft(`delete table ${name}`);
  }
}
