// A whole game, a reload and an outage in each engine, over W3C WebDriver.
// It reports how soon each is back. LANSET_OUTAGE lengthens the outage by so many seconds.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BRISK, host, joiner, outage, setsIn, until } from "./table.mjs";

const which = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

const ENGINES = {
  chromium: { driver: "chromedriver", port: 4441, pointer: "touch", capabilities: { "goog:chromeOptions": {
    binary: which("chromium"),
    args: ["--headless", "--disable-gpu", "--disable-quic", ...process.getuid() === 0 ? ["--no-sandbox"] : []],
  } } },
  firefox: { driver: "geckodriver", port: 4442, pointer: "touch", capabilities: {
    "moz:firefoxOptions": { binary: which("firefox-esr"), args: ["-headless"] },
  } },
  // WebKitGTK needs a display, and its driver has no touch.
  webkit: { driver: "WebKitWebDriver", port: 4443, pointer: "mouse", capabilities: {}, display: true },
};

/** Starts a browser, and returns a function that gives its session a command. */
async function start(t, { driver, port, capabilities, display }) {
  const env = { PATH: process.env.PATH, HOME: mkdtempSync(join(tmpdir(), "browser-")) }, children = [];
  if (display) {
    const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "unix", "-screen", "0", "1024x1024x24"], { env });
    children.push(server);
    env.DISPLAY = `:${String((await once(server.stdout, "data"))[0]).trim()}`;
  }
  children.unshift(spawn(driver, [`--port=${port}`], { env, stdio: "ignore" }));
  let base = `http://127.0.0.1:${port}`;
  async function command(path, body, method = body ? "POST" : "GET") {
    const headers = { "Content-Type": "application/json" };
    const answer = await fetch(base + path, { method, headers, body: JSON.stringify(body) });
    const { value } = await answer.json();
    assert.ok(answer.ok, `${path}: ${value?.message}`);
    return value;
  }
  t.after(async () => {
    await command("", undefined, "DELETE").catch(() => {});
    for (const child of children) child.kill();
    rmSync(env.HOME, { recursive: true, maxRetries: 5 });
  });
  await until(driver, () => command("/status").catch(() => null));
  const session = await command("/session", { capabilities: { alwaysMatch: capabilities } });
  base += `/session/${session.sessionId}`;
  t.diagnostic(`${session.capabilities.browserName} ${session.capabilities.browserVersion}`);
  return command;
}

/** Runs in the page. Gives the middle of a card, and notes what the next touch does to it. */
function aim(card) {
  const node = document.querySelector(`#board button[data-card="${card}"]`), box = node?.getBoundingClientRect();
  if (!box?.width || document.getElementById("banner").textContent) return null;
  window.landed = "";
  window.addEventListener("pointerdown",
    () => window.landed = node.matches("[aria-pressed=true], .sent") ? "picked" : "ignored", { once: true });
  return { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
}

for (const [name, engine] of Object.entries(ENGINES)) {
  test(`${name} plays a whole game through a reload and an outage`, async (t) => {
    const table = await host(t, "--deck", "mini", ...BRISK), other = await joiner(t, table, "p3").serves();
    const command = await start(t, engine);
    const read = (expression, ...args) => command("/execute/sync", { script: `return ${expression}`, args });
    const says = (text) => until(text, async () => (await read("document.body.innerText")).includes(text));
    /** Touches a card until that counts, which it does once the card could have been seen. */
    const tap = (card) => until(`a touch on ${card}`, async () => {
      const at = await read(`(${aim})(arguments[0])`, card), parameters = { pointerType: engine.pointer };
      if (!at) return false;
      const actions = [{ type: "pointerMove", ...at, duration: 0 },
        { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }];
      await command("/actions", { actions: [{ type: "pointer", id: "finger", parameters, actions }] });
      return await until("the finger", () => read("window.landed")) === "picked";
    });
    async function takeSet() {
      const { board, phase } = await table.sees("a set", (s) => s.phase === "over" || setsIn(s.board).length);
      if (phase === "over") return;
      const { score } = table.seat("p2");
      for (const card of setsIn(board)[0]) await tap(card);
      await table.finds("p2", { score: score + 1 });
    }
    const photograph = async (moment) => process.env.LANSET_SHOTS
      && writeFileSync(`${process.env.LANSET_SHOTS}/${name}-${moment}.png`, await command("/screenshot"), "base64");

    await command("/window/rect", { width: 500, height: 900 });
    await command("/url", { url: table.url });
    assert.equal(await read("isSecureContext"), false);
    await says("kitchen");
    const field = await command("/element", { using: "css selector", value: "input[name=name]" });
    await command(`/element/${Object.values(field)[0]}/value`, { text: "p2\ue007" });
    await says("Start");
    await photograph("lobby");
    table.do("start");
    await takeSet();
    await command("/refresh", {});
    await takeSet();

    await outage([table, other], async () => {
      await table.finds("p2", { status: "away" });
      await says("cannot be reached");
      await sleep(1000 * Number(process.env.LANSET_OUTAGE ?? 0));
    });
    const mended = performance.now();
    await table.finds("p2", { status: "present" });
    await until("the link", () => read(`!document.getElementById("banner").textContent`));
    t.diagnostic(`back ${Math.round(performance.now() - mended)} ms after the outage`);
    assert.equal(await read("location.href"), table.url, "it has left a healthy laptop");
    await photograph("playing");
    while (table.state.phase !== "over") await takeSet();
    await says("You win!");
    await photograph("results");
    execFileSync(process.env.LANSET, ["verify", (await until("the transcript", () => other.all("saved")[0])).path]);
    assert.deepEqual(table.names, ["p1", "p3", "p2"]);
    assert.deepEqual(table.all("verdict").filter(({ result }) => result !== "won"), []);
  });
}
