// One test for each way in which a page can trick a finger, or lose what a player did.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { open, PROJECTOR, SIDEWAYS, UPRIGHT } from "./chromium.mjs";
import { host, noSetIn, setsIn, until } from "./table.mjs";

async function play(t, flags = [], viewport = UPRIGHT, options = {}) {
  const table = await host(t, "--countdown", "0s", ...flags.includes("tactical") ? [] : ["--auto-deal", "0s"], ...flags);
  const page = await (await open(t, table.url, viewport, options)).sit("p2");
  table.do("start");
  await table.sees("the cards", (s) => s.phase === "playing");
  await page.locator("#board .slot").first().waitFor();
  return { table, page, cdp: await page.context().newCDPSession(page) };
}

const card = (id) => `#board [data-card="${id}"]`;
const places = (page) => page.$$eval("#board [data-card]", (all) =>
  Object.fromEntries(all.map((node) => [node.dataset.card, node.getBoundingClientRect().toJSON()])));

/** Whatever the page sent before this has reached the table once it returns. */
async function flush({ table, page }) {
  const text = `flush ${table.lines.length}`;
  if (!await page.locator("#chat").isVisible()) await page.touch("#open-chat");
  await page.fill("#chat", text);
  await page.keyboard.press("Enter");
  await until("the chat", () => table.all("chat").some((line) => line.text === text));
  await page.touch("#sheet-close");
}

for (const viewport of [UPRIGHT, SIDEWAYS]) {
  test(`no card moves as the board grows to 21 and shrinks, at ${viewport.width}x${viewport.height}`, async (t) => {
    const { table, page } = await play(t, [], viewport), known = {};
    async function compare(count) {
      const { board } = await table.sees(`${count} cards`, (s) => s.board.length >= count && s.phase === "playing");
      await until("the page", async () => Object.keys(await places(page)).join() === board.join());
      for (const [id, box] of Object.entries(await places(page))) {
        assert.deepEqual(box, known[id] ??= box, id);
        const middle = [box.x + box.width / 2, box.y + box.height / 2];
        assert.equal(await page.evaluate((at) => document.elementFromPoint(...at).dataset.card, middle), id);
      }
    }
    await compare(12);
    while (table.state.board.length < 21) {
      const count = table.state.board.length + 3;
      table.do("no-set");
      await page.choose("No set");
      await compare(count);
    }
    if (process.env.LANSET_SHOTS) await page.screenshot({ path: `${process.env.LANSET_SHOTS}/${viewport.width}-21.png` });
    for (let i = 0; i < 4; i++) {
      await table.score();
      await compare(12);
    }
  });
}

test("a touch acts once, in the same frame, and two thumbs pick two cards", async (t) => {
  const game = await play(t), { table, page, cdp } = game, [a, b] = table.state.board;
  const points = [await page.settled(card(a)), await page.settled(card(b))].map(([x, y], id) => ({ x, y, id }));
  for (const touchPoints of [points.slice(0, 1), points]) {
    await cdp.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  }
  await cdp.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.deepEqual(await page.picked(), [a, b]);
  assert.equal(await page.$eval(card(a), (node) => {
    node.dispatchEvent(new PointerEvent("pointerdown"));
    return node.ariaPressed;
  }), "false");

  // The chat's Close lies over the menu's button, and its backdrop over the header.
  await page.touch("#open-menu");
  const over = await page.settled("#open-chat");
  await Promise.all([page.touchscreen.tap(...over), page.touchscreen.tap(...over)]);
  assert.equal(await page.locator("#sheet").evaluate((sheet) => sheet.open), false);
  assert.deepEqual(await page.picked(), [b]);
});

test("a second Enter at the door starts nothing, and Space presses no button but Set!", async (t) => {
  const table = await host(t, "--countdown", "0s", "--auto-deal", "0s"), page = await open(t, table.url, PROJECTOR, {
    script: () => new MutationObserver((_, observer) => {
      if (!document.querySelector("#actions .primary")) return;
      observer.disconnect();
      dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    }).observe(document, { subtree: true, childList: true }),
  });
  await page.sit("p2");
  await flush({ table, page });
  assert.equal(table.state.phase, "lobby");
  await page.settled("#actions .primary");
  await page.keyboard.press("Enter");
  await table.aSet();
  await page.settled("#actions [data-quick]");
  await page.focus("button:has-text('No set')");
  await page.keyboard.press("Space");
  await table.sees("the call", (s) => s.caller === "p2");
  assert.equal(table.seat("p2").votes, undefined);
});

test("a card's key is its label, on any layout and past 21 cards", async (t) => {
  const { page, cdp } = await play(t, ["--deck", "mega", "--board", "21"], PROJECTOR);
  await page.settled("#board .slot");
  const label = () => page.$$eval(".slot[aria-pressed=true] kbd", (all) => all.map((node) => node.textContent).join());
  for (const [key, code, wanted] of [["a", "KeyQ", "A"], ["й", "KeyQ", "Q"], ["W", "KeyW", "W"], ["z", "KeyY", "Z"]]) {
    await cdp.send("Input.dispatchKeyEvent", { type: "keyDown", key, code });
    assert.equal(await label(), wanted);
    await page.keyboard.press("Backspace");
  }
  const keys = await page.evaluate(async () => {
    const { locate } = await import("/board.js");
    return Array.from({ length: 48 }, (_, place) => locate(place, 16, 4).key);
  });
  assert.equal(new Set(keys).size, 48);
});

test("a wrong claim's reason and cards stay while a rival scores", async (t) => {
  const { table, page } = await play(t);
  await table.aSet();
  await page.pick(noSetIn(table.state.board));
  await page.says("Not a set");
  await table.score();
  await page.says("took a set");
  assert.equal(await page.locator("#status .bad .card").count(), 3);
});

test("a reload takes no pick of Memory back", async (t) => {
  const { table, page } = await play(t, ["--mode", "memory"]), two = table.state.board.slice(0, 2);
  await page.pick(two);
  await page.reload();
  await page.locator("#board .slot").first().waitFor();
  assert.deepEqual(await page.picked(), two);
});

test("text that is refused stays where it was typed", async (t) => {
  const table = await host(t), page = await open(t, table.url), long = "north ".repeat(50);
  await page.fill("input[name=name]", long);
  await page.keyboard.press("Enter");
  await page.says("24");
  assert.equal(await page.inputValue("input[name=name]"), long);
  await page.sit("p2");
  await page.touch("#open-chat");
  await page.fill("#chat", long);
  await page.keyboard.press("Enter");
  await page.says("200");
  await page.reload();
  await page.touch("#open-chat");
  assert.equal(await page.inputValue("#chat"), long);
  await page.fill("#chat", "hello");
  await page.keyboard.press("Enter");
  await until("the field to empty", async () => await page.inputValue("#chat") === "");
  assert.deepEqual(table.all("chat").map(({ text }) => text), ["hello"]);
});

test("a fatal call is confirmed once, and not by a double tap", async (t) => {
  const game = await play(t, ["--mode", "tactical", "--pace", "100ms", "--call-time", "10s"]), { table, page } = game;
  const reach = () => page.$$eval("#table [data-card]", (all) => all.map((node) => node.dataset.card));
  const set = await until("a set", async () => setsIn(await reach())[0]);
  const at = await page.settled("#actions [data-quick]");
  await page.touchscreen.tap(...at);
  await page.says("you are out");
  await sleep(400);
  await page.touchscreen.tap(...at);
  await flush(game);
  assert.equal(table.state.caller, "");

  await page.choose("Set!");
  await page.choose("Yes, call it");
  await page.locator("#table.due").waitFor();
  await page.pick(set);
  assert.equal((await until("the verdict", () => table.all("verdict")[0])).result, "won");
});

test("a touch that is stamped 0 is timed by the page's own clock", async (t) => {
  const script = () => Object.defineProperty(Event.prototype, "timeStamp", { value: 0 });
  const { table, page } = await play(t, [], UPRIGHT, { script });
  await page.pick(await table.aSet());
  assert.ok((await until("the verdict", () => table.all("verdict")[0])).reaction_ms > 600);
});

test("the video that keeps a phone awake plays on past its end", async (t) => {
  const { page } = await play(t);
  await page.touch("#board .slot");
  await page.$eval("#awake", (video) => new Promise((done) => video.addEventListener("seeked", done)));
  assert.deepEqual(await page.$eval("#awake", (v) => [v.paused, v.loop, v.muted]), [false, false, false]);
});

test("cards keep their colours and their marks under forced colours, and fit with large text", async (t) => {
  const { table, page } = await play(t), [first] = table.state.board;
  await page.pick([first]);
  const inks = () => page.$$eval("#board .card", (all) => all.map((node) =>
    [getComputedStyle(node).backgroundColor, getComputedStyle(node.querySelector("use")).stroke]));
  const usual = await inks();
  await page.emulateMedia({ forcedColors: "active" });
  await page.evaluate(() => document.documentElement.style.fontSize = "200%");
  assert.deepEqual(await inks(), usual);
  assert.equal(await page.$eval(`${card(first)} .card`, (node) => getComputedStyle(node).outlineStyle), "solid");
  for (const box of Object.values(await places(page))) {
    assert.ok(box.top >= 0 && box.bottom <= UPRIGHT.height && box.height >= 44, JSON.stringify(box));
  }
  if (process.env.LANSET_SHOTS) await page.screenshot({ path: `${process.env.LANSET_SHOTS}/360-forced.png` });
});

test("a browser that is too old is told so", async (t) => {
  const table = await host(t), script = () => delete HTMLDialogElement.prototype.showModal;
  const page = await open(t, table.url, UPRIGHT, { script });
  assert.match(await page.innerText("body"), /^This browser is too old/);
  assert.equal(await page.isVisible("input[name=name]"), false);
});

test("the next game waits for a guest in a lesson, and starts when they are done", async (t) => {
  const table = await host(t, "--countdown", "0s"), page = await (await open(t, table.url)).sit("p2");
  await page.choose("Learn it in a minute");
  await page.pick(["1RFO", "2RFO", "3RFO"]);
  await page.says("that is a set");
  table.do("start");
  await page.choose("Next");
  await page.says("Which card completes");
  assert.equal(table.state.phase, "lobby");
  await page.touch("#sheet-close");
  await table.sees("the game", (s) => s.phase === "playing");
});

test("a guest on a new phone is asked who they are, and one touch vouches for them", async (t) => {
  const table = await host(t), friend = await (await open(t, table.url)).sit("p3");
  (await table.guest("p2")).hangUp();
  await table.sees("the guest to be away", () => table.seat("p2")?.status === "away");
  const page = await open(t, table.url);
  await page.fill("input[name=name]", "p2");
  await page.keyboard.press("Enter");
  await page.choose("Yes, that is me");
  await friend.touch(".ask button");
  await table.sees("the guest to return", () => table.seat("p2").status === "present");
  await page.locator("#table").waitFor();
  assert.deepEqual(table.state.players.map(({ name }) => name), ["p1", "p3", "p2"]);
});
