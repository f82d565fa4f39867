// Checks stills of a page in a tab of their own, so that the page plays on and a passing moment is caught whole.
// Each must pass axe-core, and keep what matters in view. With LANSET_SHOTS naming a folder, each is also
// photographed there: at three sizes, light and dark.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { browser, PROJECTOR, SIDEWAYS, UPRIGHT } from "./chromium.mjs";

const { LANSET_SHOTS } = process.env;

const ON_A_PHONE = "#table .slot, #actions button, .offers button, #status .bad, .ask, .verdict, .steps, "
  + ".results #panel > *, #door-ask > *";
const ON_THE_SCREEN = ".slot, .player, .name span, .feat, .step, .qr, #status > *, .headline > *";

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

const take = () => ({ url: location.href, classes: document.documentElement.className, body: document.body.getHTML() });

async function develop({ classes, body }) {
  document.documentElement.className = `${classes} still`;
  document.body.setHTMLUnsafe(body);
  const dialog = document.querySelector("dialog[open]");
  dialog?.removeAttribute("open");
  dialog?.showModal();
  document.activeElement.blur();
  await Promise.all([...document.images].map((image) => image.decode()));
}

/** axe-core judges contrast only on a flat ground, so it is given the lightest part of ours. */
async function audit() {
  document.body.style.cssText = "--plain: var(--ground); background: var(--plain)";
  const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
  document.body.style.cssText = "";
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 120))}`);
}

/** A deal seldom has as many sets as each layout of a reveal must hold, so one tile is given long words and repeated. */
const FULLEST = [[4, "few"], [8, "some"], [14, "many"]];
function fill([count, kind]) {
  const tiles = document.querySelector(".feats");
  const tile = tiles.firstChild, name = "north by north-west 32";
  tile.querySelector("bdi").textContent = name;
  tile.querySelector("p").textContent = `24.9 s, then ${name} and 30 others`;
  tiles.className = `feats ${kind}`;
  tiles.replaceChildren(...Array.from({ length: count }, () => tile.cloneNode(true)));
}

/** Loads the page without its scripts. */
async function furnish(studio, url) {
  const body = (await (await fetch(url)).text()).replace(/<script.*?<\/script>/gs, "");
  await studio.route(url, (route) => route.fulfill({ contentType: "text/html", body }));
  await studio.goto(url);
  await studio.evaluate(axe.source);
}

/** The themes take turns under axe-core. */
let turn = 0;

async function check(studio, name, still) {
  const big = still.url.endsWith("/screen"), faults = [];
  const theme = (dark) => studio.evaluate((on) => document.documentElement.classList.toggle("dark", on), dark);
  if (studio.url() === "about:blank") await furnish(studio, still.url);
  await studio.evaluate(develop, still);
  for (const size of big ? [PROJECTOR] : [...LANSET_SHOTS ? [PROJECTOR] : [], SIDEWAYS, UPRIGHT]) {
    await studio.setViewportSize(size);
    const hidden = await studio.evaluate(cutOff, big ? ON_THE_SCREEN : ON_A_PHONE);
    if (hidden.length) faults.push(`cut off at ${size.width}: ${hidden}`);
    for (const shade of LANSET_SHOTS ? ["light", "dark"] : []) {
      await theme(shade === "dark");
      await studio.screenshot({ path: `${LANSET_SHOTS}/${big ? "screen" : size.width}-${shade}-${name}.png` });
    }
  }
  await theme(turn++ % 2 > 0);
  faults.push(...await studio.evaluate(audit));
  for (const [count, kind] of big && name === "reveal" ? FULLEST : []) {
    await studio.evaluate(fill, [count, kind]);
    if ((await studio.evaluate(cutOff, ON_THE_SCREEN)).length) faults.push(`cut off with ${count} sets`);
  }
  return faults.map((fault) => `${big ? "/screen" : "phone"}, ${name}: ${fault}`);
}

/** A test that is given look(name, selector, ...pages), which takes a still of each once it shows that element. */
export const tour = (title, visit) => test(title, async (t) => {
  const studio = await browser.newPage(), faults = [];
  let checked = Promise.resolve();
  t.after(() => studio.close());
  const look = (name, selector, ...pages) => Promise.all(pages.map(async (page) => {
    await page.shows(selector);
    const still = await page.evaluate(take);
    checked = checked.then(async () => faults.push(...await check(studio, name, still))).catch((e) => faults.push(e));
  }));
  await visit(t, look).finally(() => checked);
  assert.deepEqual(faults, []);
});
