// Visits every screen. Each must pass axe-core, and keep what matters in view.
// With LANSET_SHOTS naming a folder, each is also photographed there: at three sizes, light and dark.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { open, PROJECTOR, SIDEWAYS, UPRIGHT } from "./chromium.mjs";
import { host, noSetIn, setsIn } from "./table.mjs";

const { LANSET_SHOTS } = process.env;
const STILL = { reducedMotion: "reduce" };

/** Lists what is cut off by the screen, or by an element around it. */
const cutOff = (selector) => [...document.querySelectorAll(selector)].filter((node) => {
  const box = node.getBoundingClientRect();
  const inside = (outer) => box.top > outer.top - 2 && box.bottom < outer.bottom + 2
    && box.left > outer.left - 2 && box.right < outer.right + 2;
  if (!box.width) return false;
  const clips = [new DOMRect(0, 0, innerWidth, innerHeight)];
  for (let up = node.parentElement; up && !node.closest(".headline"); up = up.parentElement) {
    if (getComputedStyle(up).overflowY !== "visible") clips.push(up.getBoundingClientRect());
  }
  return !clips.every(inside) || node.matches(".name span") && node.scrollWidth > node.clientWidth + 1;
}).map((node) => node.textContent || node.getAttribute("aria-label"));

const ON_A_PHONE = "#table .slot, #actions button, #status .bad, .verdict, .steps, .results #panel > *";
const ON_THE_SCREEN = ".slot, .player, .name span, .feat, .step, .qr, #status > *, .headline > *";

/** Checks a screen. The themes take turns, unless there are photographs to take. */
let turn = 0;
async function look(page, name) {
  const big = page.url().endsWith("/screen"), themes = ["light", "dark"], own = page.viewportSize();
  const faults = [];
  await page.emulateMedia({ colorScheme: themes[turn++ % 2] });
  if (!await page.evaluate("Boolean(window.axe)")) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(`axe.run({resultTypes: ["violations"], preload: false})`);
  for (const { id, nodes } of violations) faults.push(`${id}: ${nodes.map(({ html }) => html.slice(0, 120))}`);
  for (const size of big ? [PROJECTOR] : [SIDEWAYS, ...LANSET_SHOTS ? [PROJECTOR] : [], own]) {
    await page.setViewportSize(size);
    const hidden = await page.evaluate(cutOff, big ? ON_THE_SCREEN : ON_A_PHONE);
    if (hidden.length) faults.push(`cut off at ${size.width}: ${hidden}`);
    for (const colorScheme of LANSET_SHOTS ? themes : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${LANSET_SHOTS}/${big ? "screen" : size.width}-${colorScheme}-${name}.png` });
    }
  }
  found.push(...faults.map((fault) => `${big ? "/screen" : "phone"}, ${name}: ${fault}`));
}

let found = [];
const tour = (name, visit) => test(name, async (t) => {
  found = [];
  try {
    await visit(t);
  } finally {
    for (const fault of found) t.diagnostic(fault);
  }
  assert.equal(found.length, 0);
});

async function sheet(page, name, ...buttons) {
  await page.touch("#open-menu");
  for (const label of buttons) await page.choose(label);
  await page.locator("#sheet-body > *").first().waitFor();
  await look(page, name);
  await page.touch("#sheet-close");
}

async function gather(t, ...flags) {
  const table = await host(t, "--countdown", "0s", ...flags.includes("--mode") ? [] : ["--auto-deal", "0s"], ...flags);
  const screen = await open(t, `${table.url}screen`, PROJECTOR, STILL);
  const phone = await open(t, table.url, UPRIGHT, STILL);
  const both = async (name) => {
    await look(phone, name);
    await look(screen, name);
  };
  return { table, screen, phone, both };
}

async function playOut(table, players) {
  for (let i = 0; table.state.phase !== "over"; i++) {
    const { phase } = await table.sees("a set", (s) => s.phase === "over" || setsIn(s.board).length);
    if (phase !== "over") await table.score(players[i % players.length]);
  }
}

tour("the door, the sheets and a game for two", async (t) => {
  const { table, phone, both } = await gather(t);
  await phone.says("kitchen");
  await look(phone, "door");
  await phone.sit("p2");
  await both("lobby");
  await sheet(phone, "menu");
  await sheet(phone, "settings", "Settings");
  await sheet(phone, "help", "How to play");
  await sheet(phone, "invite", "Invite");
  await sheet(phone, "player", "Players", "p1");
  await phone.choose("Change the game");
  await phone.says("Tactical");
  await look(phone, "rules");
  await phone.choose("More");
  await phone.says("GhostSet");
  await look(phone, "more-rules");
  await phone.touch("#sheet-close");

  table.do("start");
  await phone.pick(await table.aSet());
  await phone.says("You took");
  await phone.pick((await table.aSet()).slice(0, 2));
  await both("playing");
  await phone.keyboard.press("Backspace");
  await phone.pick(noSetIn(table.state.board));
  await phone.says("Not a set");
  await look(phone, "wrong");
  table.do("chat", { text: "well played" });
  await phone.touch("#open-chat");
  await look(phone, "chat");
  await phone.touch("#sheet-close");
  await playOut(table, [table]);
  await phone.says("p1 wins");
  await both("results");
  await phone.choose("Details");
  await phone.says("hash");
  await look(phone, "details");
  await phone.touch("#sheet-close");
  await phone.choose("The evening");
  await phone.says("The games");
  await look(phone, "evening");
  await phone.touch("#sheet-close");
  await phone.touch("#open-menu");
  await phone.choose("Leave the table");
  await phone.says("without you");
  await phone.choose("Leave the table");
  await phone.locator("#farewell .podium").waitFor();
  await look(phone, "farewell");
});

/** Names of up to the longest that a table takes. */
const crowdNames = Array.from({ length: 30 }, (_, i) =>
  `${["north", "east", "south-west", "p", "north by north-west"][i % 5]} ${i + 3}`);

tour("a race of 32", async (t) => {
  const { table, screen, phone, both } = await gather(t, "--call-time", "10s");
  const guests = [];
  for (const name of crowdNames) guests.push(await table.guest(name));
  await phone.sit("p2");
  await screen.says("p2");
  await both("lobby-32");
  table.do("start");
  for (const guest of guests.slice(0, 5)) await table.score(guest);
  await both("playing-32");
  guests[4].do("call");
  await screen.says("called Set!");
  await look(screen, "call-32");
  await playOut(table, [guests[4], guests[4], guests[1], guests[9], guests[1], guests[4], guests[7]]);
  await phone.says("wins");
  await both("results-32");
  await screen.locator("#panel.later").waitFor();
  await look(screen, "evening-32");
});

tour("a party of 32 in teams", async (t) => {
  const { table, screen, phone, both } = await gather(t, "--mode", "party", "--boards", "1", "--board-time",
    LANSET_SHOTS ? "25s" : "10s", "--teams", "2");
  const guests = [];
  for (const name of crowdNames) guests.push(await table.guest(name));
  await phone.sit("p2");
  await both("party-lobby");
  table.do("start");
  await table.aSet();
  const sets = setsIn(table.state.board);
  guests.slice(0, 20).forEach((guest, i) => guest.do("claim", { cards: sets[i % (sets.length - 1)] }));
  await phone.pick(sets[0]);
  await phone.says("Found 1");
  await both("party");
  await screen.locator("#table.reveal").waitFor();
  await Promise.all([look(screen, "reveal"), look(phone, "reveal")]);
  await screen.locator("#table.results").waitFor();
  await both("party-results");
});

tour("Tactical, with a pause", async (t) => {
  const { table, phone, both } = await gather(t, "--mode", "tactical", "--pace", "100ms");
  await phone.sit("p2");
  table.do("start");
  await table.sees("a set", (s) => setsIn([...s.board, ...s.hand]).length);
  await table.score(table, setsIn([...table.state.board, ...table.state.hand])[0]);
  await table.sees("a turn", (s) => s.turn);
  if (table.state.turn === "p1") table.do("discard", { card: table.state.hand[0] });
  await phone.locator("#table.due").waitFor();
  await both("tactical");
  table.do("pause");
  await phone.touch("#open-menu");
  await phone.choose("Vote to pause");
  await phone.says("Paused");
  await both("paused");
});

for (const flags of [["--mode", "ghost"], ["--deck", "four"], ["--deck", "mega"], ["--mode", "memory"]]) {
  tour(`a lesson and a wrong claim with ${flags.join(" ")}`, async (t) => {
    const table = await host(t, "--countdown", "0s", ...flags), phone = await open(t, table.url, UPRIGHT, STILL);
    await phone.sit("p2");
    await phone.touch("#open-help");
    await phone.touch("#sheet-body button:last-of-type");
    await phone.locator(".exercise").waitFor();
    // Some cards in a row are an answer, right or wrong.
    for (let i = 0; !await phone.locator(".verdict p").count(); i++) {
      await phone.touch(`.exercise .slot >> nth=${i}`);
      await phone.waitForLoadState("networkidle");
    }
    await look(phone, `lesson-${flags[1]}`);
    await phone.touch("#sheet-close");
    table.do("start");
    const { board, pick } = await table.sees("the cards", (s) => s.phase === "playing");
    await phone.pick(board.slice(0, pick));
    await phone.locator("#status .line .cards").first().waitFor();
    await look(phone, `claim-${flags[1]}`);
  });
}
