// The toolkit's stock page, at a table of Crazy Eights. EIGHTS names that program.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "./chromium.mjs";
import { until } from "./table.mjs";

test("a phone plays a toolkit game through a reload and a change of phone", async (t) => {
  const dir = mkdtempSync(join(tmpdir(), "eights-")), name = "<b>g1</b>";
  const host = spawn(process.env.EIGHTS, ["host", "--name", "p1", "--web", "--json", "--no-mdns",
    "--password", "sesame", "--turn-time", "0s", "--listen", "127.0.0.1:0", "--data-dir", dir]);
  t.after(async () => {
    if (host.kill("SIGKILL")) await once(host, "exit");
    rmSync(dir, { recursive: true });
  });
  let printed = "";
  host.stdout.on("data", (data) => printed += data);
  const url = await until("the page", () => /"url":"(.*?)"/.exec(printed)?.[1]);

  async function knock() {
    const page = await open(t, url);
    await page.fill("input[name=name]", name);
    await page.fill("input[type=password]", "sesame");
    await page.keyboard.press("Enter");
    return page;
  }
  async function hand(page, size) {
    const cards = page.locator("dl > div:last-child .card");
    await until("a hand", async () => await cards.count() === size);
    return cards.allInnerTexts();
  }
  const first = await knock();
  await first.tap("button[data-move=start]");
  await hand(first, 7);
  await first.tap("button[data-move=draw]");
  const held = await hand(first, 8);
  assert.equal(await first.locator("#players .you").innerText(), name);
  await first.reload();
  assert.deepEqual(await hand(first, 8), held);

  await first.goto("about:blank");
  await until("the guest to be away", () => printed.lastIndexOf("is away.") > printed.lastIndexOf("is back."));
  const second = await knock();
  await second.getByText("Yes, that is me").tap();
  await until("the question", () => printed.includes('"reclaims"'));
  host.stdin.write(`${JSON.stringify({ do: "vouch", player: name })}\n`);
  assert.deepEqual(await hand(second, 8), held);
  assert.equal(await second.locator("#players li").count(), 2);
});
