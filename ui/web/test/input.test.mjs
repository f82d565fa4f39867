// One test for each way in which a page can trick a finger, or lose what a player did.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { open, phone, PROJECTOR, SIDEWAYS, UPRIGHT } from "./chromium.mjs";
import { BRISK, host, noSetIn, setsIn, until } from "./table.mjs";

const card = (id) => `#board [data-card="${id}"]`;

/** Waits until the page shows the table's board, and that has a set. */
const inStep = ({ table, page }) => until("the page to show the board", async () =>
  (await page.cards("#board ")).join() === table.state.board.join() && setsIn(table.state.board)[0]);

async function play(t, flags = [], ...device) {
  const table = await host(t, ...BRISK, ...flags), page = await phone(t, table, "p2", ...device);
  table.do("start");
  await inStep({ table, page });
  return { table, page };
}

/** Where each card lies, and whether a finger in its middle would meet it. */
const places = (page) => page.$$eval("#board [data-card]", (all) => all.map((node) => {
  const box = node.getBoundingClientRect().toJSON(), id = node.dataset.card;
  return { id, box, clear: document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === node };
}));

/** Whatever the page sent before this has reached the table once it returns. */
async function flush({ table, page }) {
  const text = `flush ${table.lines.length}`;
  await page.touch("#open-chat");
  await page.enter("text", text);
  await until("the chat", () => table.all("chat").some((line) => line.text === text));
  await page.touch("#sheet-close");
}

const photograph = (page, name) =>
  process.env.LANSET_SHOTS && page.screenshot({ path: `${process.env.LANSET_SHOTS}/${name}.png` });

describe("a touch", { concurrency: 2 }, () => {
  for (const viewport of [UPRIGHT, SIDEWAYS]) {
    test(`finds each card in its place as the board grows to 21 and shrinks, ${viewport.width} wide`, async (t) => {
      const game = await play(t, [], viewport), { table, page } = game, known = {};
      async function compare() {
        await inStep(game);
        for (const { id, box, clear } of await places(page)) {
          assert.deepEqual([box, clear], [known[id] ??= box, true], id);
        }
      }
      for (await compare(); table.state.board.length < 21; await compare()) {
        const count = table.state.board.length;
        table.do("no-set");
        await page.choose("No set");
        await table.sees("more cards", (s) => s.board.length > count);
      }
      await photograph(page, `${viewport.width}-21`);
      for (let i = 0; i < 4; i++) await table.score().then(compare);
    });
  }

  test("acts once, in the same frame, and two thumbs pick two cards", async (t) => {
    const { table, page } = await play(t), [a, b] = table.state.board;
    const points = [await page.settled(card(a)), await page.settled(card(b))].map(([x, y], id) => ({ x, y, id }));
    for (const touchPoints of [points.slice(0, 1), points]) {
      await page.cdp.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    }
    await page.cdp.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert.deepEqual(await page.picked(), [a, b]);
    assert.equal(await page.$eval(card(a), (node) => {
      node.dispatchEvent(new PointerEvent("pointerdown"));
      return node.ariaPressed;
    }), "false");

    // The backdrop lies over the header.
    const over = await page.settled("#open-chat");
    await page.touch("#open-menu");
    await page.settled("#sheet-close");
    await Promise.all([page.finger(over), page.finger(over)]);
    assert.equal(await page.isVisible("#sheet"), false);
    assert.deepEqual(await page.picked(), [b]);
  });

  test("at the edge of a gap does not slip onto the next card", async (t) => {
    const { table, page } = await play(t), [gone, next] = [0, 4].map((i) => card(table.state.board[i]));
    const [, y] = await page.settled(next);
    const { right } = await page.$eval(gone, (node) => node.getBoundingClientRect().toJSON());
    await page.$eval(gone, (node) => node.style.visibility = "hidden");
    const touchPoints = [{ x: right - 2, y, radiusX: 12, radiusY: 12 }];
    await page.cdp.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    assert.deepEqual(await page.picked(), []);
  });

  test("acts once on a phone that stalls before it makes up its click", async (t) => {
    const page = await phone(t, await host(t), "p2");
    await page.settled("#open-menu");
    await page.evaluate(() => addEventListener("click", () => window.clicked = true));
    await page.evaluate(() => addEventListener("pointerup", () => {
      for (const end = performance.now() + 1200; performance.now() < end;);
    }, { once: true }));
    await page.touch("#open-menu");
    await until("the click", () => page.evaluate("window.clicked"));
    assert.equal(await page.isVisible("#sheet"), true);
  });

  test("confirms a fatal call once, and not as a double tap", async (t) => {
    const table = await host(t, "--mode", "tactical", "--pace", "100ms", "--call-time", "30s");
    const page = await phone(t, table, "p2");
    table.do("start");
    await page.shows("#table.due");
    const [set] = setsIn(await page.cards("#table ")), at = await page.settled("#actions [data-quick]");
    await page.finger(at);
    await page.settled(`button:text("Cancel")`);
    await page.finger(at);
    await flush({ table, page });
    assert.equal(table.state.caller, "");

    await page.choose("Set!", "Yes, call it");
    await page.says("Pick your cards");
    await page.pick(set);
    assert.equal((await until("the verdict", () => table.all("verdict")[0])).result, "won");
  });

  test("that is stamped 0 is timed by the page's own clock", async (t) => {
    const script = () => Object.defineProperty(Event.prototype, "timeStamp", { value: 0 });
    const { table, page } = await play(t, [], UPRIGHT, { script });
    await page.pick(await table.aSet());
    assert.ok((await until("the verdict", () => table.all("verdict")[0])).reaction_ms > 300);
  });
});

describe("a key", { concurrency: 2 }, () => {
  test("starts nothing as a second Enter at the door, and as Space presses only Set!", async (t) => {
    const table = await host(t, ...BRISK), page = await phone(t, table, "p2", PROJECTOR, {
      script: () => new MutationObserver((_, observer) => {
        if (!document.querySelector("#actions .primary")) return;
        observer.disconnect();
        dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
      }).observe(document, { subtree: true, childList: true }),
    });
    await flush({ table, page });
    assert.equal(table.state.phase, "lobby");
    await page.settled("#actions .primary");
    await page.press("#panel", "Enter");
    await inStep({ table, page });
    await page.settled("#actions [data-quick]:not([aria-disabled=true])");
    await page.press("button:has-text('No set')", "Space");
    await until("the call", () => table.all("state").some((s) => s.caller === "p2"));
    assert.equal(table.seat("p2").votes, undefined);
  });

  test("is its card's label, on any layout and past 21 cards", async (t) => {
    const { page } = await play(t, ["--deck", "mega", "--board", "21"], PROJECTOR);
    await page.settled("#board .slot");
    const labels = () => page.$$eval(".slot[aria-pressed=true] kbd", (all) => all.map((node) => node.dataset.key));
    const presses = [["a", "KeyQ", "A"], ["й", "KeyQ", "Q"], ["W", "KeyW", "W"], ["z", "KeyY", "Z"]];
    for (const [key, code, wanted] of presses) {
      await page.cdp.send("Input.dispatchKeyEvent", { type: "keyDown", key, code });
      assert.deepEqual(await labels(), [wanted]);
      await page.keyboard.press("Backspace");
    }
    const keys = await page.evaluate(async () => {
      const { locate } = await import("/board.js");
      return Array.from({ length: 48 }, (_, place) => locate(place, 16, 4).key);
    });
    assert.equal(new Set(keys).size, 48);
  });
});

describe("the page", { concurrency: 2 }, () => {
  test("keeps a wrong claim's reason and cards while a rival scores, and tells a screen reader both", async (t) => {
    const { table, page } = await play(t);
    await page.pick(noSetIn(table.state.board));
    await until("the verdict", () => table.all("verdict")[0]);
    await table.score();
    await page.shows("#status:has(.won) .bad .card:nth-child(3)");
    assert.match(await page.textContent("#spoken"), /Not a set: .* (one|two|three) \w+ \w+ \w+, .*p1 took a set/);
  });

  test("takes no pick of Memory back on a reload", async (t) => {
    const table = await host(t, "--mode", "memory", "--auto-deal", "off"), page = await phone(t, table, "p2");
    table.do("start");
    for (const i of [0, 1]) await page.touch(`#board .slot >> nth=${i}`);
    await page.reload();
    await page.shows("#board .slot");
    assert.deepEqual(await page.picked(), table.state.board.slice(0, 2));
  });

  test("leaves text that is refused where it was typed, and shows others' text as text", async (t) => {
    const table = await host(t), page = await open(t, table.url);
    const long = "north ".repeat(50), markup = "<img src=x>&amp;".padEnd(24, "!");
    await page.knock(long);
    await page.says("holds 24");
    assert.equal(await page.inputValue("input[name=name]"), long);
    await page.sit(markup);
    await page.touch("#open-chat");
    await page.enter("text", long);
    await page.says("200");
    await page.reload();
    await page.touch("#open-chat");
    assert.equal(await page.inputValue("#chat"), long);
    await page.enter("text", "<script>alert(1)</script>");
    await until("the field to empty", async () => await page.inputValue("#chat") === "");
    await page.says(": <script>alert(1)</script>");
    assert.equal(await page.locator("body img, body script").count(), 0);
    assert.equal((await until("the chat", () => table.all("chat")[0])).player, markup);
  });

  test("plays the video that keeps a phone awake on past its end", async (t) => {
    const { page } = await play(t);
    await page.touch("#board .slot");
    await page.$eval("#awake", (video) => new Promise((done) => video.addEventListener("seeked", done)));
    assert.deepEqual(await page.$eval("#awake", (v) => [v.loop, v.muted]), [false, false]);
    await until("it to play on", () => page.$eval("#awake", (v) => !v.paused && v.currentTime > 0.2));
  });

  test("keeps the cards' colours and marks under forced colours, and fits them with large text", async (t) => {
    const { table, page } = await play(t), [first] = table.state.board;
    await page.pick([first]);
    const inks = () => page.$$eval("#board .card", (all) => all.map((node) =>
      [getComputedStyle(node).backgroundColor, getComputedStyle(node.querySelector("use")).stroke]));
    const usual = await inks();
    await page.emulateMedia({ forcedColors: "active" });
    await page.evaluate(() => document.documentElement.style.fontSize = "200%");
    assert.deepEqual(await inks(), usual);
    assert.equal(await page.$eval(`${card(first)} .card`, (node) => getComputedStyle(node).outlineStyle), "solid");
    for (const { box } of await places(page)) {
      assert.ok(box.top >= 0 && box.bottom <= UPRIGHT.height && box.height >= 44, JSON.stringify(box));
    }
    await photograph(page, "360-forced");
  });

  test("tells a browser that is too old", async (t) => {
    const table = await host(t), script = () => delete HTMLDialogElement.prototype.showModal;
    const page = await open(t, table.url, UPRIGHT, { script });
    assert.match(await page.innerText("body"), /^This browser is too old/);
    assert.equal(await page.isVisible("input[name=name]"), false);
  });

  test("is under 150 kB, and loads nothing from elsewhere", async (t) => {
    const { table, page } = await play(t);
    const asked = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    const parts = new Set([...asked, ...["", "icon.svg", "awake.mp4"].map((name) => table.url + name)]);
    let bytes = 0;
    for (const url of parts) {
      assert.ok(url.startsWith(table.url), url);
      bytes += (await (await fetch(url)).arrayBuffer()).byteLength;
    }
    t.diagnostic(`${bytes} bytes in ${parts.size} files`);
    assert.ok(parts.has(`${table.url}crypto.js`) && bytes < 150_000);
  });

  test("loads again when a part of it has failed", async (t) => {
    const table = await host(t), page = await open(t, table.url), asked = [];
    const times = (path) => asked.filter((url) => url === table.url + path).length;
    const block = (...paths) =>
      page.cdp.send("Network.setBlockedURLs", { urls: paths.map((path) => table.url + path) });
    page.cdp.on("Network.requestWillBeSent", ({ request }) => asked.push(request.url));
    await page.cdp.send("Network.enable");
    for (const part of ["table.js", "main.js", "base.css"]) {
      await block(part);
      await page.reload({ waitUntil: "commit" });
      await page.shows("#unloaded");
      if (part !== "table.js") { // the page cannot tell which import failed
        const [loads, tries] = [times(""), times(part)];
        await until("two more tries", () => times(part) >= tries + 2);
        assert.equal(times(""), loads, `a reload while ${part} is out of reach`);
      }
      await block();
      await page.shows(`html:not(:has(#unloaded)) #door-title:text("kitchen")`);
    }
    await block("qr.svg");
    await page.goto(`${table.url}screen`);
    await until("a second try for the code", () => times("qr.svg") >= 2);
    await block();
    await until("the code", () => page.evaluate(`document.querySelector("#invite .qr")?.naturalWidth`));
  });
});

describe("a guest", { concurrency: 2 }, () => {
  test("in a lesson is waited for, and the game starts when they are done", async (t) => {
    const table = await host(t), page = await phone(t, table, "p2");
    await page.choose("Learn it in a minute");
    await page.pick(["1RFO", "2RFO", "3RFO"]);
    await page.says("that is a set");
    await page.shows(`.ranking .you:has-text("reading")`);
    table.do("start");
    await page.says("Ready: p1");
    await page.choose("Next");
    await page.says("Which card completes");
    assert.equal(table.state.phase, "lobby");
    await page.touch("#sheet-close");
    await table.sees("the game", (s) => s.phase === "playing");
  });

  test("chooses the game, teams, a gentle seat and to sit out, and sees a delay count down", async (t) => {
    const table = await host(t, ...BRISK), page = await phone(t, table, "p2");
    const row = (label, choice) => page.touch(`#sheet [aria-label="${label}"] button:has(b:text-is("${choice}"))`);
    await table.guest("p3");
    await page.choose("Change the game", "Junior");
    await row("Teams", "2");
    await table.sees("the rules", ({ rules }) => rules.deck === "mini" && rules.teams === "2");
    await page.touch("#sheet-close");
    await page.menu("Players", "p2");
    const team = 3 - table.seat("p2").team;
    await page.choose(`Team ${team}`, "10s", "gentle seat");
    await table.finds("p2", { team, gentle: true, handicap_ms: 10_000 });
    await page.choose("Sit the next game out");
    await table.finds("p2", { sitting_out: true });
    await page.choose("Play the next game");
    await table.finds("p2", { sitting_out: undefined });
    table.do("start");
    await page.pick(await table.aSet());
    await page.shows(`.badge:has-text("Yours counts in") .seconds`);
    await page.shows("#scores .you.gentle");
  });
});
