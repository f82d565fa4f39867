// An ordinary evening's mishaps. After each, a guest has the same seat, score, hand and place in the queue.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { open, phone, tab } from "./chromium.mjs";
import { BRISK, HOST, host, joiner, machine, outage, setsIn, until } from "./table.mjs";

const TACTICAL = ["--mode", "tactical", "--pace", "100ms"];

/** Starts a race in which the guest p2 takes one set. */
async function withAPoint(t, table) {
  const page = await phone(t, table, "p2");
  table.do("start");
  await page.pick(await table.aSet());
  await table.finds("p2", { score: 1 });
  return page;
}

/** Waits until a page plays a seat, as both it and a laptop see it. */
async function seated(page, laptop, name, score) {
  await page.shows(`body:has(#banner:empty) #table:has(#scores .you:not(.away):has-text("${name}"))`);
  await laptop.finds(name, { status: "present", score });
}

/** Two more laptops, so that the table has a majority without p1. */
async function others(t, table, ...flags) {
  const second = await joiner(t, table, "p3", ...flags).serves();
  return [second, await joiner(t, table, "p4", ...flags).serves()];
}

const leave = (page) => page.menu("Leave the table", "Leave the table");

describe("a guest", { concurrency: 2 }, () => {
  test("keeps their hand when the Wi-Fi blinks, their laptop freezes and their laptop dies", async (t) => {
    // The guest sits last. A turn of theirs would be skipped with a discard, if they were away for 4 s of it.
    const lock = ["--password", "sesame"], table = await host(t, ...TACTICAL, "--idle-time", "10m", ...lock);
    const laptops = [table, ...await others(t, table, ...lock)], page = await open(t, table.url);
    await page.knock("p2");
    await page.says("Type its password");
    await page.enter("password", "guess");
    await page.says("not the table's password");
    await page.enter("password", "sesame");
    await table.finds("p2", { guest: true });
    const serving = () => laptops.find(({ url }) => url === page.url());
    const witness = () => laptops.find((laptop) => laptop !== serving());
    table.do("start");
    await page.says("'s turn");
    const hand = await page.cards("#strip ");
    assert.equal(hand.length, 4);
    async function holdsIt(laptop) {
      await seated(page, laptop, "p2", 0);
      for (const card of hand) await page.shows(`#strip [data-card="${card}"]`);
    }

    await outage(laptops, () => Promise.all([table.finds("p2", { status: "away" }), page.says("cannot be reached")]));
    await holdsIt(table);
    const frozen = serving();
    frozen.signal("SIGSTOP");
    await sleep(4000);
    frozen.signal("SIGCONT");
    await witness().sees("all to be back", (s) => s.players.every(({ status }) => status === "present"));
    await holdsIt(witness());
    const [dead, survivor] = [serving(), witness()];
    await dead.die();
    await until("the page to move", () => serving() && serving() !== dead);
    await holdsIt(survivor);

    await until("the guest's turn", () => {
      const mover = laptops.find((laptop) => laptop !== dead && laptop.state.turn === laptop.state.you);
      if (mover && mover.moved !== mover.state.deck) mover.do("discard", { card: mover.state.hand[0] });
      if (mover) mover.moved = mover.state.deck;
      return survivor.state.turn === "p2";
    });
    await page.touch(`button:text("Discard"):not([aria-disabled=true])`);
    await page.pick([hand[0]]);
    await survivor.sees("the discard", (s) => s.board.includes(hand[0]));
    assert.deepEqual(survivor.names, ["p1", "p3", "p4", "p2"]);
  });

  test("is vouched for at another laptop's code, with cleared storage, and on a borrowed laptop", async (t) => {
    const table = await host(t, ...BRISK), [second] = await others(t, table), friend = await phone(t, second, "p5");
    const page = await withAPoint(t, table), device = page.context();
    async function vouchedFor(again) {
      await second.finds("p2", { status: "away" });
      await again.knock("p2");
      await again.choose("Yes, that is me");
      await friend.choose("Yes, that is p2");
      await seated(again, second, "p2", 1);
    }
    await page.close();
    await table.die();
    const again = await tab(device, second.url);
    await vouchedFor(again);
    await again.evaluate("localStorage.clear()");
    await again.reload();
    await vouchedFor(again);

    await again.close();
    await second.finds("p2", { status: "away" });
    const borrowed = joiner(t, second, "p2", "--reclaim");
    await friend.choose("Yes, that is p2");
    await borrowed.sees("the seat", (s) => s.you === "p2");
    await second.finds("p2", { status: "present", score: 1 });
    assert.deepEqual(second.names, ["p1", "p3", "p4", "p5", "p2"]);
    await (await tab(device, second.url)).says("another device");
  });

  test("keeps the seat when a setting is touched in an old tab or on the big screen", async (t) => {
    const table = await host(t, ...BRISK), old = await withAPoint(t, table);
    const screen = await tab(old.context(), `${table.url}screen`), live = await tab(old.context(), table.url);
    await old.says("another page");
    await seated(live, table, "p2", 1);
    await screen.menu("Settings", "Sound");
    await old.choose("Learn in a minute", "Skip"); // which it stores as learnt
    await live.reload();
    await seated(live, table, "p2", 1);
    assert.deepEqual(table.names, ["p1", "p2"]);
  });

  test("comes back after a new name with a trailing space, and one that was refused", async (t) => {
    const table = await host(t, ...BRISK), page = await withAPoint(t, table);
    await page.menu("Change your name");
    await page.enter("rename", "p7 ");
    await table.finds("p7", { score: 1 });
    await page.enter("rename", "p1");
    await page.shows("#sheet-note:not(:empty)");
    await page.touch("#sheet-close");
    await leave(page);
    await until("the guest to go", () => table.seat("p7").status !== "present");
    await page.choose("Take a seat");
    await seated(page, table, "p7", 1);
    assert.deepEqual(table.names, ["p1", "p7"]);
  });

  test("returns to a laptop that resumes, though port 7380 was taken", async (t) => {
    const { address, run } = machine(t), squatter = createServer().listen(7380, address).unref();
    await once(squatter, "listening");
    const table = await run(...HOST, ...BRISK).serves(), page = await withAPoint(t, table);
    assert.notEqual(new URL(table.url).port, "7380");
    await table.die();
    await page.says("cannot be reached");
    await seated(page, run("resume", "--stay"), "p2", 1);
  });

  test("keeps their place in the queue over a reload", async (t) => {
    const table = await host(t, ...TACTICAL), player = await table.guest("p2");
    table.do("start");
    await table.sees("the game", (s) => s.phase === "playing");
    const late = [await phone(t, table, "p3"), await phone(t, table, "p4")];
    await late[0].reload();
    await late[0].says("No seat yet");
    for (const script of [table, player]) script.do("end");
    await table.finds("p4", { status: "present" });
    await seated(late[0], table, "p3", 0);
    assert.deepEqual(table.names, ["p1", "p2", "p3", "p4"]);
  });

  test("opens and closes a second tab, with guests closed", async (t) => {
    const table = await host(t, ...BRISK), page = await withAPoint(t, table);
    table.do("web", { on: false });
    await table.sees("the door to close", (s) => !s.web);
    const second = await tab(page.context(), table.url);
    await page.says("another page");
    await seated(second, table, "p2", 1);
    await second.close();
    await table.finds("p2", { status: "away" });
    await page.choose("Take a seat");
    await seated(page, table, "p2", 1);
  });

  test("gets a seat of their own on a phone that another has left", async (t) => {
    const table = await host(t, ...BRISK), page = await withAPoint(t, table);
    await leave(page);
    await page.sit("p3");
    await seated(page, table, "p3", 0);
    await leave(page);
    await page.sit("p2");
    await seated(page, table, "p2", 1);
  });

  test("chooses to carry on without a majority", async (t) => {
    const table = await host(t, ...BRISK), second = await joiner(t, table, "p3", "--no-web");
    await table.finds("p3", { status: "present" });
    const page = await withAPoint(t, table);
    assert.deepEqual(second.all("web"), []);
    await second.die();
    await page.choose("Carry on without them");
    await table.sees("play to go on", (s) => !s.waiting.length && table.seat("p3")?.status !== "present");
    await page.pick(await table.aSet());
    await table.finds("p2", { score: 2 });
  });

  test("plays in a class beside a terminal, through a reload", async (t) => {
    const room = await machine(t).run("class", "--web", "--table", "maths", "--deck", "mini", ...BRISK).serves();
    const terminal = joiner(t, room, "p1"), page = await phone(t, room, "p2");
    await page.says("teacher");
    await terminal.finds("p2", { guest: true });
    room.do("start");
    for (let score = 1; terminal.state.phase !== "over"; score++) {
      await page.pick(await terminal.aSet());
      await terminal.finds("p2", { score });
      await terminal.sees("more cards", (s) => s.phase === "over" || setsIn(s.board).length);
      if (score === 1) await page.reload();
    }
    await page.says("You win!");
    assert.equal(room.all("class").at(-1).pupils.length, 2);
  });
});
