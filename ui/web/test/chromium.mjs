// Chromium, as a phone or a big screen.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { GIVE_UP } from "./table.mjs";

export const UPRIGHT = { width: 360, height: 640 }, SIDEWAYS = { width: 844, height: 390 };
export const PROJECTOR = { width: 1920, height: 1080 };

const browser = await chromium.launch({
  executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--no-proxy-server"],
});
after(() => browser.close());

/** Opens an address. Any error in the page fails the test. */
export async function open(t, url, viewport = UPRIGHT, { script, ...options } = {}) {
  const context = await browser.newContext({ viewport, hasTouch: viewport !== PROJECTOR, ...options });
  const page = await context.newPage(), errors = [];
  page.setDefaultTimeout(GIVE_UP);
  page.on("pageerror", (error) => errors.push(error.stack) && t.diagnostic(error.stack));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  if (script) await page.addInitScript(script);
  await page.goto(url);

  /** Waits until a control has been in one place for as long as the page asks, and gives its middle. */
  page.settled = (selector) => page.locator(selector).first().evaluate(async (part) => {
    const node = part.closest("button") ?? part;
    node.scrollIntoView({ block: "nearest" });
    const place = () => JSON.stringify(node.getBoundingClientRect());
    for (let was; was !== place();) {
      was = place();
      await new Promise((done) => setTimeout(done, Number(node.dataset.wait ?? 300) + 30));
    }
    const { x, y, width, height } = node.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });
  page.touch = async (selector) => {
    await page.locator(selector).first().waitFor();
    const at = await page.settled(selector);
    await (viewport === PROJECTOR ? page.mouse.click(...at) : page.touchscreen.tap(...at));
  };
  page.choose = async (text) =>
    page.touch(`${await page.isVisible("#sheet") ? "#sheet" : "main"} button:visible >> text=/${text}/`);
  page.pick = async (cards) => {
    for (const card of cards) await page.touch(`button:visible[data-card="${card}"]`);
  };
  page.says = (text) => page.locator(`:is(main, #drawer) :text("${text}"):visible`).first().waitFor();
  page.picked = () => page.$$eval("#table [data-card][aria-pressed=true]", (all) => all.map((e) => e.dataset.card));
  page.sit = async (name) => {
    await page.fill("input[name=name]", name);
    await page.keyboard.press("Enter");
    await page.locator("#table").waitFor();
    return page;
  };
  return page;
}
