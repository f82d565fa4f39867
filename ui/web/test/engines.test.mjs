// A whole game, a reload and an outage in each engine, over W3C WebDriver.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { host, setsIn, until } from "./table.mjs";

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

/** Drops every packet of the page's port, as when the Wi-Fi goes, until the function that it returns is called. */
function outage(url) {
  const { port } = new URL(url), nft = (input) => execFileSync("nft", ["-f", "-"], { input });
  nft(`table inet outage { chain in { type filter hook input priority 0; tcp dport ${port} drop; tcp sport ${port} drop; }; }`);
  return () => nft("delete table inet outage");
}

for (const [name, engine] of Object.entries(ENGINES)) {
  test(`${name} plays a whole game through a reload and an outage`, async (t) => {
    const table = await host(t, "--deck", "mini", "--auto-deal", "0s", "--countdown", "0s");
    const command = await start(t, engine);
    const read = (expression) => command("/execute/sync", { script: `return ${expression}`, args: [] });
    const find = (value) => command("/element", { using: "css selector", value });
    const says = (text) => until(text, async () => (await read("document.body.innerText")).includes(text));
    async function tap(...selectors) {
      const actions = [];
      for (const selector of selectors) {
        actions.push({ type: "pointerMove", origin: await find(selector), x: 0, y: 0, duration: 0 },
          { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 });
      }
      const parameters = { pointerType: engine.pointer };
      await command("/actions", { actions: [{ type: "pointer", id: "finger", parameters, actions }] });
    }
    async function takeSet() {
      const { board } = await table.sees("a set", (s) => s.phase === "over" || setsIn(s.board).length);
      if (table.state.phase === "over") return;
      const { score } = table.seat("p2"), shown = `[...document.querySelectorAll("#board [data-card]")]`;
      await until("the cards", async () => await read(`${shown}.map((e) => e.dataset.card).join()`) === board.join());
      await sleep(350); // a touch counts once its card could have been seen
      await tap(...setsIn(board)[0].map((card) => `#board button[data-card="${card}"]`));
      await table.sees("the point", (s) => table.seat("p2").score === score + 1 && s.phase !== "dealing");
    }
    const photograph = async (moment) => process.env.LANSET_SHOTS
      && writeFileSync(`${process.env.LANSET_SHOTS}/${name}-${moment}.png`, await command("/screenshot"), "base64");

    await command("/window/rect", { width: 500, height: 900 });
    await command("/url", { url: table.url });
    assert.equal(await read("isSecureContext"), false);
    await says("kitchen");
    await command(`/element/${Object.values(await find("input[name=name]"))[0]}/value`, { text: "p2\ue007" });
    await says("Start");
    await sleep(1100);
    await photograph("lobby");
    await tap("#actions .primary");
    await takeSet();
    await command("/refresh", {});
    await takeSet();

    const mend = outage(table.url);
    try {
      await table.sees("the guest to be away", () => table.seat("p2").status === "away");
      await says("cannot be reached");
    } finally {
      mend();
    }
    await table.sees("the guest to return", () => table.seat("p2").status === "present");
    await until("the link", () => read(`!document.getElementById("banner").textContent`));
    await photograph("playing");
    while (table.state.phase !== "over") await takeSet();
    await says("You win!");
    await photograph("results");
    assert.deepEqual(table.state.players.map((p) => p.name), ["p1", "p2"]);
    assert.deepEqual(table.all("verdict").filter(({ result }) => result !== "won"), []);
  });
}
