// Taps at random through whole games, while a rival scores and the board grows and shrinks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { open, SIDEWAYS, UPRIGHT } from "./chromium.mjs";
import { host, setsIn } from "./table.mjs";

/**
 * Runs in the page, and knows nothing of its input layer. It notes what is under the next tap whenever the
 * document changes, what the tap then does, and whether a card that stays has moved.
 */
function witness() {
  const MOMENT = 200;
  const notes = window.notes = { taps: [], moved: [], sizes: [] }, places = new Map();
  let point, seen = [], tap, orders = [], before;

  const stringify = JSON.stringify;
  JSON.stringify = (value, ...rest) => {
    if (value?.do && !["passed", "awake", "look", "busy"].includes(value.do)) orders.push(value);
    return stringify(value, ...rest);
  };
  function under() {
    const node = point && document.elementFromPoint(...point)?.closest("button, #backdrop, #scores");
    return node ? node.dataset.card ?? (node.id || node.firstChild.textContent) : "";
  }
  window.aim = (x, y) => {
    point = [x, y];
    seen = [{ at: -Infinity, what: under() }];
  };
  new MutationObserver(() => {
    seen.push({ at: performance.now(), what: under() });
    const cards = new Map([...document.querySelectorAll("#board [data-card]")]
      .map((node) => [node.dataset.card, stringify(node.getBoundingClientRect())]));
    for (const [card, place] of cards) if ((places.get(card) ?? place) !== place) notes.moved.push(card);
    places.clear();
    cards.forEach((place, card) => places.set(card, place));
    if (!notes.sizes.includes(cards.size)) notes.sizes.push(cards.size);
  }).observe(document, { subtree: true, childList: true, attributes: true });

  const picks = () => [...document.querySelectorAll(".slot[aria-pressed=true]")].map((node) => node.dataset.card);
  const title = () => document.getElementById("sheet-title").textContent;
  for (const type of ["pointerdown", "pointerup", "click"]) {
    addEventListener(type, ({ timeStamp }) => {
      if (type === "pointerdown") {
        tap = { was: seen.findLast(({ at }) => at <= timeStamp - MOMENT).what, is: under(), acts: [] };
        notes.taps.push(tap);
      }
      [orders, before] = [[], { picks: picks(), title: title() }];
    }, true);
    addEventListener(type, () => {
      const now = picks(), toggled = [...now, ...before.picks].filter((c) => now.includes(c) !== before.picks.includes(c));
      if (orders.length) tap.acts.push({ verb: orders[0].do, cards: orders[0].cards });
      else if (toggled.length) tap.acts.push({ verb: "pick", cards: toggled });
      else if (title() !== before.title) tap.acts.push({ verb: title() ? `open ${title()}` : "close" });
    });
  }
}

const MEANINGS = {
  "Set!": "call", "No set": "no-set", "Hint": "hint", "Ready for the next game": "rematch",
  "Not ready after all": "unready", "backdrop": "close", "sheet-close": "close", "scores": "open Players",
  "open-menu": "open Menu", "open-chat": "open Chat and log", "open-help": "open How to play",
  "Details": "open This game",
};

/** A linear congruential generator. */
const seeded = (seed) => () => (seed = seed * 48271 % 0x7fffffff) / 0x7fffffff;

for (const [seed, viewport] of [[20_240_001, UPRIGHT], [20_240_002, SIDEWAYS]]) {
  test(`no tap acts on anything but what was under it, at ${viewport.width}x${viewport.height}`, async (t) => {
    const table = await host(t, "--auto-deal", "0s", "--countdown", "0s", "--call-time", "1s");
    const page = await (await open(t, table.url, viewport, { script: witness })).sit("p2");
    const random = seeded(seed), rivalRandom = seeded(seed + 99);
    table.do("start");
    await table.aSet();

    let playing = true;
    const rival = (async () => {
      while (table.state.phase !== "over") {
        await sleep(150 + 500 * rivalRandom());
        const { board, phase } = table.state, [set] = setsIn(board);
        if (board.length === 12) table.do("no-set"); // the board grows when a tap agrees
        if (phase === "playing" && set) table.do("claim", { cards: set });
      }
      await sleep(1500); // the taps go on over the results
      playing = false;
    })();
    while (playing) {
      // Most taps are for the cards and the buttons, and one in a sheet is for closing it.
      const zone = await page.evaluate((choice) => {
        const id = document.getElementById("sheet").open ? choice < 0.5 ? "backdrop" : "sheet-close"
          : choice < 0.7 ? "board" : choice < 0.93 ? "actions" : "table";
        const box = document.getElementById(id).getBoundingClientRect();
        return (box.width ? box : document.getElementById("actions").getBoundingClientRect()).toJSON();
      }, random());
      const at = [zone.x + 2 + random() * (zone.width - 4), zone.y + 2 + random() * (zone.height - 4)].map(Math.round);
      await page.evaluate(([x, y]) => window.aim(x, y), at);
      await sleep(200);
      for (let taps = random() < 0.2 ? 2 : 1; taps; taps--) await page.touchscreen.tap(...at);
    }
    await rival;

    const { taps, moved, sizes } = await page.evaluate("notes");
    const acted = taps.filter(({ acts }) => acts.length), stale = taps.filter(({ was, is }) => was !== is);
    t.diagnostic(`${taps.length} taps: ${acted.length} acted, ${stale.length} fell on something new; boards of ${sizes}`);
    assert.deepEqual(moved, []);
    for (const tap of acted) {
      const { was, is, acts: [{ verb, cards }, ...more] } = tap, said = JSON.stringify(tap);
      assert.equal(was, is, said);
      assert.deepEqual(more, [], said);
      if (/^\d/.test(is)) assert.ok(cards.includes(is), said);
      else if (is in MEANINGS) assert.equal(verb, MEANINGS[is], said);
    }
    assert.ok(acted.length > 10 && stale.length > 0 && sizes.includes(15), "the taps met too little to prove anything");
  });
}
