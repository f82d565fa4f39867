// Chromium, as a phone or a big screen.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { GIVE_UP, until } from "./table.mjs";

export const UPRIGHT = { width: 360, height: 640 }, SIDEWAYS = { width: 844, height: 390 };
export const PROJECTOR = { width: 1920, height: 1080 };

export const browser = await chromium.launch({
  executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--no-proxy-server"],
});
after(() => browser.close());

/**
 * Runs in a page. Gives the middle of a control if the page would take a touch there now, and notes in
 * window.pressed whether it then does. A card is given time enough for a wrong claim with it to count.
 */
async function aim(part) {
  const [{ steady }, { acts }] = await Promise.all([import("/input.js"), import("/dom.js")]);
  const node = part.closest("button") ?? part;
  node.scrollIntoView({ block: "nearest" });
  const box = node.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
  window.pressed = false;
  acts.get = (control) => {
    window.pressed ||= control === node;
    return WeakMap.prototype.get.call(acts, control);
  };
  const touch = { type: "pointerdown", isTrusted: true, x, y, timeStamp: performance.now() };
  return !document.getElementById("banner").textContent && node.contains(document.elementFromPoint(x, y))
    && steady(node, touch, node.matches("#board .slot") ? 700 : undefined) && [x, y];
}

/** Opens an address on a device of its own. Any error in its pages fails the test. */
export async function open(t, url, viewport = UPRIGHT, { script, ...options } = {}) {
  const context = await browser.newContext({ viewport, hasTouch: viewport !== PROJECTOR, ...options }), errors = [];
  context.setDefaultTimeout(GIVE_UP);
  context.on("weberror", (failure) => errors.push(failure.error().stack));
  context.on("console", (line) => line.text().includes("Content Security Policy") && errors.push(line.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  if (script) await context.addInitScript(script);
  return tab(context, url);
}

/** Opens another tab of a device. */
export async function tab(context, url) {
  const page = await context.newPage(), cdp = await context.newCDPSession(page);
  await page.goto(url);
  const waitFor = (what, check) => until(what, check).catch(async (error) => {
    throw new Error(`${error.message}. The page says: ${(await page.innerText("body")).replace(/\n+/g, " | ")}`);
  });
  const visible = (selector) => page.locator(selector).filter({ visible: true });
  const count = (selector) => visible(selector).count().catch(() => 0); // the page may be moving to another laptop
  return Object.assign(page, {
    cdp,
    shows: (selector) => waitFor(selector, () => count(selector)),
    says: (text) => page.shows(`body :not(#spoken *):text("${text}")`),
    /** Waits until the page would take a touch on a control, and gives its middle. */
    settled: (selector) => waitFor(selector, async () => await count(selector)
      && visible(selector).first().evaluate(aim, null, { timeout: 2000 }).catch(() => null)),
    /** Puts a finger down and lifts it. As a touch screen does, it stamps that with when it happened. */
    finger: ([x, y], ms = Date.now()) => Promise.all([
      cdp.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }], timestamp: ms / 1000 }),
      cdp.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp: ms / 1000 }),
    ]),
    /** Like a person, it touches again if the control moved at just that moment. */
    async touch(selector) {
      for (let tries = 0; tries < 3; tries++) {
        await page.finger(await page.settled(selector));
        if (await page.evaluate("window.pressed")) return;
      }
      assert.fail(`${selector} takes no touch`);
    },
    async choose(...labels) {
      for (const label of labels) {
        await page.touch(`${await count("#sheet") ? "#sheet" : "main"} button:has-text("${label}")`);
      }
    },
    async menu(...labels) {
      await page.touch("#open-menu");
      await page.choose(...labels);
    },
    async pick(cards) {
      for (const card of cards) await page.touch(`button[data-card="${card}"]`);
    },
    cards: (selector) => page.$$eval(`${selector}[data-card]`, (all) => all.map((node) => node.dataset.card)),
    picked: () => page.cards("#table [aria-pressed=true]"),
    async enter(field, text) {
      await page.fill(`input[name=${field}]`, text);
      await page.press(`input[name=${field}]`, "Enter");
    },
    async knock(name) {
      await page.shows(`#door-title:not(:text-is("lanset"))`);
      await page.enter("name", name);
    },
    async sit(name) {
      await page.knock(name);
      await page.shows("#table");
      return page;
    },
  });
}

/** Seats a guest on a phone of their own. */
export const phone = async (t, table, name, ...device) => (await open(t, table.url, ...device)).sit(name);
