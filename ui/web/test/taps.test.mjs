// Taps at random through whole games, while a rival scores and the board grows and shrinks.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { phone, SIDEWAYS, UPRIGHT } from "./chromium.mjs";
import { BRISK, host, setsIn } from "./table.mjs";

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
  /** When something else came to be there. */
  window.changed = () => seen.find(({ what }) => what !== seen[0].what)?.at + performance.timeOrigin;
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
        // A page takes a stamp that is a second old for a bad one.
        const when = performance.now() - timeStamp < 900 ? timeStamp : performance.now();
        tap = { was: seen.findLast(({ at }) => at <= when - MOMENT).what, is: under(), acts: [] };
        notes.taps.push(tap);
      }
      [orders, before] = [[], { picks: picks(), title: title() }];
    }, true);
    addEventListener(type, () => {
      const now = picks();
      const toggled = [...now, ...before.picks].filter((c) => now.includes(c) !== before.picks.includes(c));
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

async function tapThrough(t, seed, viewport) {
  const table = await host(t, ...BRISK, "--call-time", "1s"), random = seeded(seed);
  const page = await phone(t, table, "p2", viewport, { script: witness });
  const aimAt = (zone) => page.evaluate(([selector, across, down]) => {
    const box = [selector, "#actions"].map((one) => document.querySelector(one)?.getBoundingClientRect())
      .find((found) => found?.width);
    const at = [box.x + 2 + across * (box.width - 4), box.y + 2 + down * (box.height - 4)].map(Math.round);
    window.aim(...at);
    return at;
  }, [zone, random(), random()]);
  table.do("start");
  await table.aSet();
  const dealt = table.state.board.length;
  table.do("no-set");
  await page.choose("No set");
  await table.sees("the board to grow", (s) => s.board.length > dealt);

  // The taps go on over the results.
  for (let afterwards = 0; afterwards < 5; afterwards += table.state.phase === "over") {
    const { board, phase, caller } = table.state, [set] = phase === "playing" && !caller ? setsIn(board) : [];
    const [choice, scores, twice, lag] = [random(), random() < 0.4, random() < 0.2, 150 * random()];
    const inSheet = await page.isVisible("#sheet"), ambush = set && scores && choice < 0.3 && !inSheet;
    // Most taps are for the cards and the buttons, and one in a sheet is for closing it.
    const at = await aimAt(inSheet ? choice < 0.5 ? "#backdrop" : "#sheet-close" : ambush ? `[data-card="${set[0]}"]`
      : choice < 0.7 ? "#board" : choice < 0.9 ? "#actions" : "#table");
    if (board.length === 12) table.do("no-set"); // the board grows again when a tap agrees
    if (set && scores) table.do("claim", { cards: set });
    await sleep(200);
    // In an ambush the finger comes down just after the rival has taken its card.
    let changed;
    for (let looks = ambush ? 40 : 0; looks && !(changed = await page.evaluate("changed()")); looks--) await sleep(25);
    await page.finger(at, changed ? Math.min(changed + lag, Date.now()) : undefined);
    if (twice) await page.finger(at);
  }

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
  assert.ok(acted.length > 10 && stale.length > 0, "the taps met too little to prove anything");
}

describe("no tap acts on anything but what was under it", { concurrency: 2 }, () => {
  test("upright", (t) => tapThrough(t, 20_240_001, UPRIGHT));
  test("sideways", (t) => tapThrough(t, 20_240_002, SIDEWAYS));
});
