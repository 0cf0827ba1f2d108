// The page as static files, with no relay.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import {
  DESKTOP,
  dist,
  fileServer,
  folder,
  listen,
  newPage,
  PHONE,
  root,
  screenshot,
  see,
  start,
  trouble,
} from "./support.js";

const released = path.join(root, "tests/released");

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
      return transfer;
    },
    [name, bytes.toString("base64")],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

test("the page is under 5 MB compressed, and names no path of the machine that built it", (t) => {
  const files = fs
    .readdirSync(dist)
    .filter((name) => /\.(wasm|js|css|html)$/.test(name))
    .map((name) => fs.readFileSync(path.join(dist, name)));
  const bytes = files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(files.length === 4 && bytes < 5_000_000, `${bytes} bytes`);
  assert.ok(files.every((file) => !file.includes(root) && !file.includes(".cargo/")));
});

test("a progress bar shows while it loads", async (t) => {
  const page = await newPage(t);
  const network = await page.context().newCDPSession(page);
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: 0,
    downloadThroughput: 3e6,
    uploadThroughput: -1,
  });
  await page.goto(await fileServer(t));
  await page.waitForFunction(
    () => document.querySelector("progress").position > 0.2 && document.querySelector("progress").position < 1,
  );
  await screenshot(page, "loading");
  await page.getByText("Play alone").waitFor();
  await screenshot(page, "home");
  assert.equal(await page.locator("progress").isVisible(), false);
});

for (const [context, flags] of [
  ["webgl2", []],
  [
    "webgpu",
    [
      "--enable-unsafe-webgpu",
      "--enable-features=Vulkan",
      "--use-vulkan=swiftshader",
      "--use-webgpu-adapter=swiftshader",
      "--use-angle=swiftshader",
    ],
  ],
]) {
  test(`a built-in mission plays alone and is heard, by ${context}`, async (t) => {
    const page = await newPage(t, DESKTOP, flags);
    await listen(page);
    await page.goto(await fileServer(t));
    await page.getByRole("link", { name: "The toll" }).click();
    await page.events.next("scene_started", { scene: "briefing" });
    // A canvas gives only the kind of context that it has already.
    assert.ok(
      await page.evaluate((context) => document.getElementById("canvas").getContext(context) !== null, context),
    );
    await page.keyboard.press("Shift");
    await page.waitForFunction(() => window.pitch() > 0, null, { polling: 50 });
    await page.events.next("line", { speaker: "Runner" });
    await page.keyboard.press("p");
    await page.events.next("paused");
    await see(page, "to skip", context);
    await page.keyboard.press("Escape");
    await page.keyboard.press("p");
    assert.equal((await page.events.next("scene_ended", { scene: "briefing" })).reason, "skipped");
  });
}

test("on a phone, a finger turns pages and opens the menu, whose settings outlast a reload", async (t) => {
  const page = await newPage(t, PHONE);
  await page.goto(await fileServer(t));
  await page.getByText("Play alone").waitFor();
  await screenshot(page, "phone-home");
  await page.getByRole("link", { name: "The diary" }).tap();
  const first = await page.events.next("line");
  await page.touchscreen.tap(...(await see(page, first.text.split(" ").slice(0, 3).join(" "), "phone-diary")));
  assert.notEqual((await page.events.next("line")).text, first.text);
  await page.touchscreen.tap(...(await see(page, "Menu")));
  await page.touchscreen.tap(...(await see(page, "Comfort", "phone-menu")));
  await page.touchscreen.tap(...(await see(page, "Hold Escape", "phone-comfort")));
  await page.waitForFunction(() => localStorage.getItem("intercut.setting.hold_to_skip") === "1");
  await page.reload();
  await page.events.next("line", { text: first.text });
  await see(page, "Hold here");
});

test("every golden log verifies in the page, as it does natively, and a damaged one does not", async (t) => {
  const logs = fs
    .readdirSync(released, { recursive: true })
    .filter((name) => name.endsWith(".iclog"))
    .sort();
  assert.ok(logs.filter((name) => name.startsWith("0.1/logs/")).length === 5 && logs.length >= 8);
  const page = await newPage(t, { viewport: { width: 320, height: 280 } });
  await page.goto(await fileServer(t));
  await page.getByText("Play alone").waitFor();
  for (const name of logs) {
    const { result, tick, hash } = await start(t, "intercut", released, `verify ${name}`).next("verified");
    await drop(page, name.replaceAll("/", "-"), fs.readFileSync(path.join(released, name)));
    const found = await page.events.next("verified");
    assert.deepEqual([found.result, found.tick, found.hash], [result, tick, hash], name);
    await page.getByText(result === "ok" ? "Verified" : `This log is ${result}`, { exact: true }).waitFor();
    t.diagnostic(`${name}: ${result}`);
  }
  const damaged = fs.readFileSync(path.join(released, "0.2/logs/toll.iclog"));
  damaged[damaged.length - 300] ^= 1;
  await drop(page, "damaged.iclog", damaged);
  await page.getByText("This log is damaged").waitFor();
});

test("a link to a tick opens there, for a log that was dropped and for one on a server", async (t) => {
  const [page, site] = [await newPage(t), await fileServer(t)];
  const log = path.join(released, "0.2/logs/toll.iclog");
  await page.goto(`${site}#file=toll.iclog&tick=200`);
  await page.getByText("Drop that file here").waitFor();
  await page.locator("input[type=file]").setInputFiles(log);
  const dropped = await page.events.next("position");
  assert.deepEqual([dropped.tick, dropped.playing, dropped.scene], [200, false, "briefing"]);
  await page.getByText("Verified", { exact: true }).waitFor();
  await see(page, "tick 200", "replay");
  await page.keyboard.press(".");
  const next = await page.events.next("position", { tick: 201 });
  await page.getByRole("button", { name: "Link to this tick" }).click();
  assert.equal(page.url(), `${site}#file=toll.iclog&tick=201`);
  await page.close();

  const phone = await newPage(t, PHONE);
  await phone.goto(`${site}#log=/logs/0.2/logs/toll.iclog&tick=201`);
  assert.equal((await phone.events.next("position")).hash, next.hash);
  await see(phone, "tick 201", "phone-replay");
});

test("a file that is no log, a wrong link and a browser with no WebGL each say so, and what to do", async (t) => {
  const [page, site] = [await newPage(t), await fileServer(t)];
  const troubleAt = async (fragment, act = () => {}) => {
    await page.goto("about:blank");
    await page.goto(site + fragment);
    await act();
    return trouble(page);
  };
  assert.match(
    await troubleAt("", () => drop(page, "<b>photo.jpg", Buffer.from("JFIF, and so on"))),
    /<b>photo.jpg: this is not an Intercut log[^]*ends in .iclog/,
  );
  assert.match(await troubleAt("", () => drop(page, "empty.iclog", Buffer.alloc(0))), /the file is empty/);
  assert.match(await troubleAt("#log=nothing.iclog"), /answers 404[^]*Check the link/);
  assert.match(await troubleAt("#log=/logs/0.2/logs/toll.iclog&tick=soon"), /is no tick/);
  assert.match(await troubleAt("#play=nothing"), /no mission named `nothing`[^]*first page/);
  assert.match(await troubleAt("#jion=1"), /names no match/);

  const copy = folder(t);
  fs.cpSync(dist, copy, { recursive: true });
  await page.goto(`file://${copy}/index.html`);
  assert.match(await trouble(page), /only from a web server/);
  const blind = await newPage(t, DESKTOP, ["--disable-3d-apis"]);
  await blind.goto(site);
  assert.match(await trouble(blind), /neither WebGPU nor WebGL 2[^]*graphics acceleration/);
});
