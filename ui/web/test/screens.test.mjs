// Visits every screen, for studio.mjs to check.

import assert from "node:assert/strict";
import { open, PROJECTOR, UPRIGHT } from "./chromium.mjs";
import { tour } from "./studio.mjs";
import { BRISK, host, machine, noSetIn, setsIn, until } from "./table.mjs";

const STILL = { reducedMotion: "reduce" };
const text = (words) => `:is(main, #drawer) :text("${words}")`;
const bigScreen = (t, table) => open(t, `${table.url}screen`, PROJECTOR, STILL);
const atDoor = (t, table) => open(t, table.url, UPRIGHT, STILL);
const phone = async (t, table, name = "p2") => (await atDoor(t, table)).sit(name);

/** Seats 30 scripts, with names of up to the longest that a table takes. */
async function crowd(table) {
  const guests = [], names = ["north", "east", "south-west", "p", "north by north-west"];
  for (let i = 0; i < 30; i++) guests.push(await table.guest(`${names[i % 5]} ${i + 3}`));
  return guests;
}

async function playOut(table, players) {
  for (let i = 0; table.state.phase !== "over"; i++) {
    const { phase } = await table.sees("a set", (s) => s.phase === "over" || setsIn(s.board).length);
    if (phase !== "over") await table.score(players[i % players.length]);
  }
}

tour("the door, the sheets and a game for two", async (t, look) => {
  const table = await host(t, ...BRISK), screen = await bigScreen(t, table), page = await atDoor(t, table);
  async function sheet(name, selector) {
    await look(name, `#sheet-body ${selector}`, page);
    await page.touch("#sheet-close");
  }
  await look("door", text("kitchen"), page);
  await page.sit("p2");
  await look("lobby", text("p2"), page, screen);
  await page.touch("#open-menu");
  await look("menu", text("Settings"), page);
  await page.choose("Settings");
  await sheet("settings", ".switch");
  await page.touch("#open-help");
  await sheet("help", ".way");
  await page.menu("Invite");
  await sheet("invite", ".qr");
  await page.menu("Players", "p2");
  await sheet("player", `:text("handicap")`);
  await page.choose("Change the game");
  await look("rules", "#sheet .choice", page);
  await page.touch("#sheet .stack > button:last-child");
  await sheet("more-rules", `:text("GhostSet")`);

  table.do("start");
  await page.pick(await table.aSet());
  await table.finds("p2", { score: 1 });
  await page.pick((await table.aSet()).slice(0, 2));
  await look("playing", "#status .won", page, screen);
  await page.keyboard.press("Backspace");
  await page.pick(noSetIn(table.state.board));
  await look("wrong", "#status .bad", page);
  table.do("chat", { text: "well played" });
  await page.touch("#open-chat");
  await sheet("chat", `:text("well played")`);
  await playOut(table, [table]);
  await look("results", ".podium", page, screen);
  await page.choose("Details");
  await sheet("details", `:text("hash")`);
  await page.choose("The evening");
  await sheet("evening", ".podium");
  await page.menu("Leave the table", "Leave the table");
  await look("farewell", "#farewell .podium", page);
});

tour("a race of 32", async (t, look) => {
  const table = await host(t, ...BRISK), screen = await bigScreen(t, table);
  const guests = await crowd(table), page = await phone(t, table);
  table.do("gentle", { player: "p 6", on: true });
  await look("lobby-32", ".gentle", page, screen);
  table.do("start");
  for (const guest of guests.slice(0, 5)) await table.score(guest);
  await look("playing-32", "#status .won", page, screen);
  await table.aSet();
  guests[4].do("call");
  await look("call-32", text("called Set!"), screen);
  await playOut(table, [4, 4, 1, 9, 1, 4, 7].map((i) => guests[i]));
  await look("results-32", ".podium", page, screen);
  await look("evening-32", "#panel.later", screen);
});

tour("a party of 32 in teams", async (t, look) => {
  const table = await host(t, "--mode", "party", "--boards", "1", "--board-time", "2m", "--teams", "2");
  const screen = await bigScreen(t, table), guests = await crowd(table), page = await phone(t, table);
  await look("party-lobby", text("p2"), page, screen);
  table.do("start");
  await table.aSet();
  const sets = setsIn(table.state.board), turns = (i) => [...sets.slice(i), ...sets.slice(0, i)];
  const scripts = [...guests, table].map((script, i) => ({ script, left: turns(i % sets.length) }));
  for (const { script, left } of scripts.slice(0, 20)) script.do("claim", { cards: left.shift() });
  await page.pick(sets[0]);
  await page.says("Found 1");
  await look("party", "#scores .found", page, screen);
  // The board ends once everyone has found all.
  for (const { script, left } of scripts) for (const cards of left) script.do("claim", { cards });
  await page.pick(sets.slice(1).flat());
  await look("reveal", "#table.reveal", page, screen);
  await look("party-results", ".podium", page, screen);
});

tour("Tactical, with a countdown and a pause", async (t, look) => {
  const table = await host(t, "--mode", "tactical", "--pace", "100ms", "--countdown", "4s");
  const screen = await bigScreen(t, table), page = await phone(t, table);
  await screen.says("p2");
  table.do("start");
  await look("countdown", ".headline .seconds", page, screen);
  await page.shows("#table.due");
  await look("tactical", "#scores .active", page, screen);
  table.do("pause");
  await page.menu("Vote to pause");
  await look("paused", "#table.paused", page, screen);
});

tour("each mode's lesson, and a claim in it", async (t, look) => {
  const page = await open(t, "about:blank", UPRIGHT, STILL);
  for (const name of ["ghost", "four", "chain", "ultra", "mega", "memory", "puzzle"]) {
    const flags = name === "puzzle" ? [] : ["--auto-deal", "off"];
    const table = await host(t, ["four", "mega"].includes(name) ? "--deck" : "--mode", name, ...flags);
    await page.goto(table.url);
    await page.sit("p2");
    const lesson = await fetch(`${table.url}guide.json?lesson=${name}`);
    if (lesson.ok) {
      const { steps: [{ given, pick }] } = await lesson.json();
      await page.touch("#open-help");
      await page.touch("#sheet-body button:last-of-type");
      for (let i = given; i < pick; i++) await page.touch(`.practice .slot >> nth=${i}`);
      await look(`lesson-${name}`, ".verdict p", page);
      await page.touch("#sheet-close");
    }
    table.do("start");
    const { pick } = await table.sees("the cards", (s) => s.phase === "playing");
    for (let i = 0; i < pick; i++) await page.touch(`#board .slot >> nth=${i}`);
    await look(`claim-${name}`, "#status .line .cards", page);
  }
});

tour("a namesake at the door, and the question that the table is asked", async (t, look) => {
  const table = await host(t), friend = await phone(t, table, "p3");
  (await table.guest("p2")).hangUp();
  await table.finds("p2", { status: "away" });
  const page = await atDoor(t, table);
  await page.knock("p2");
  await look("namesake", text("Is that you?"), page);
  await page.choose("Yes, that is me");
  await look("vouch", ".ask", friend);
  await look("asking", "#status .notice", page);
});

tour("a class of 32", async (t, look) => {
  const room = await machine(t).run("class", "--web", "--table", "maths", "--deck", "mini", ...BRISK).serves();
  const screen = await bigScreen(t, room), page = await phone(t, room);
  const pupils = [await room.guest("p1"), ...await crowd(room)], rows = () => room.all("class").at(-1).pupils;
  await until("the pupils", () => rows().filter(({ status }) => status === "seated").length === 32);
  await screen.says("32 pupils");
  await look("class-lobby", text("p2"), page, screen);
  room.do("start");
  await until("the games", () => pupils.every(({ state }) => state.phase === "playing"));
  const leaders = [...new Map(pupils.map((pupil) => [pupil.state.id, pupil])).values()];
  assert.equal(leaders.length, 8);
  await Promise.all(leaders.map((pupil) => pupil.score()));
  await look("class-playing", "progress, #status .won", page, screen);
  await Promise.all(leaders.map((pupil) => playOut(pupil, [pupil])));
  await look("class-results", ".podium", page, screen);
});
