// A browser's player beside a native one, through the real relay.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";
import { test } from "node:test";

import { chromium } from "playwright-core";

import {
  browser,
  cleanUp,
  DESKTOP,
  dist,
  executablePath,
  fileServer,
  FLAGS,
  folder,
  host,
  join,
  listen,
  newPage,
  PHONE,
  relay,
  screenshot,
  see,
  start,
  trouble,
  watched,
} from "./support.js";

const SMALL = { viewport: { width: 480, height: 360 } };

async function assertSameEnd(t, server, native, ...pages) {
  const { hash } = await native.next("finished");
  for (const page of pages) assert.equal((await page.events.next("finished")).hash, hash);
  assert.equal(await native.exit, 0);
  assert.deepEqual(native.named("desync"), []);
  const log = fs.readdirSync(path.join(server.home, "data")).find((name) => name.endsWith(".iclog"));
  const verified = await start(t, "intercut", server.home, `verify data/${log}`).next("verified");
  assert.equal(verified.hash, hash);
}

for (const [transport, device, size] of [
  ["WebTransport", DESKTOP, "desktop"],
  ["WebSocket", PHONE, "phone"],
]) {
  test(`toll by ${transport} on a ${size}: one skips, both vote, the page is reloaded in a scene, and the hashes agree`, async (t) => {
    const server = await relay(t);
    const native = await host(t, server, "toll --skip-after 20 --answer pay");
    const page = await newPage(t, device);
    const requests = [];
    page.on("request", (request) => requests.push(request.url() + JSON.stringify(request.headers())));
    // A pause takes away any hurry.
    const paused = async (look) => {
      await page.locator("canvas#canvas").press("p");
      await page.events.next("paused");
      await look();
      await page.locator("canvas#canvas").press("p");
      await page.events.next("resumed");
    };
    await join(page, native.link + (transport === "WebSocket" ? "&transport=websocket" : ""), "Guest");
    assert.equal((await page.events.next("started")).player, "Blue");
    await page.getByText(`By ${transport}`).waitFor();
    await page.events.next("skip", { player: "Red" });
    await page.events.next("line", { speaker: "Runner" });
    await paused(async () => {
      await page.reload();
      assert.equal((await page.events.next("started")).player, "Blue");
      await page.events.next("scene_entered", { scene: "briefing" });
      await see(page, "to skip", `${size}-briefing`);
    });
    assert.equal((await native.next("scene_ended", { scene: "briefing" })).reason, "played_out");
    await page.events.next("scene_started", { scene: "sighting" });
    await screenshot(page, `${size}-road`);

    await page.events.next("line", { scene: "parley" });
    await paused(async () => {
      const skip = await see(page, "to skip", `${size}-parley`);
      await (device.hasTouch ? page.touchscreen.tap(...skip) : page.keyboard.press("Escape"));
      await page.events.next("scene_left", { scene: "parley" });
      const pay = await see(page, "Pay 50", `${size}-question`);
      await (device.hasTouch ? page.touchscreen.tap(...pay) : page.mouse.click(...pay));
      await see(page, "Draw steel", `${size}-voted`);
    });
    assert.deepEqual((await native.next("answered")).votes, { Red: "pay", Blue: "pay" });
    await assertSameEnd(t, server, native, page);
    await see(page, "wins", `${size}-end`);
    const key = native.play.split("#")[0].split("/").at(-1);
    assert.deepEqual(
      requests.filter((request) => request.includes(key)),
      [],
    );
  });
}

for (const [device, input] of [
  [DESKTOP, "a right click"],
  [PHONE, "a tap"],
]) {
  test(`${input} sends a player's unit across the map`, async (t) => {
    const home = folder(t);
    const map = `format = 1
name = "East"
size = [64, 64]
players = [{ name = "Red", team = 1 }, { name = "Blue", team = 1 }]
units = [{ kind = "dwarf", owner = "Red", at = [4, 4] }, { kind = "dwarf", owner = "Blue", at = [32, 32] }]
regions.east = { from = [34, 0], to = [64, 64] }
triggers = [{ when = { enters = "east", team = 1 }, do = [{ win = 1 }] }]`;
    fs.writeFileSync(path.join(home, "map.toml"), map);
    const server = await relay(t);
    const [native, page] = [await host(t, server, "map.toml", home), await newPage(t, device)];
    await join(page, native.link);
    await page.events.next("started");
    const east = [0.92 * device.viewport.width, 0.55 * device.viewport.height];
    // Input that comes before the first picture finds no unit, so it is given until the match ends.
    for (let tries = 0; native.named("finished").length === 0; tries++) {
      assert.ok(tries < 200, "the unit never arrived");
      await screenshot(page, "orders");
      if (device.hasTouch) await page.touchscreen.tap(...east);
      else {
        await page.keyboard.press("Control+a");
        await page.mouse.click(...east, { button: "right" });
      }
    }
    await assertSameEnd(t, server, native, page);
  });
}

const HOSTILE = "<img src=x onerror=alert(1)>";

/** A map with a long scene, a picture, and a voice that is dubbed at another pitch. */
function voiced(t) {
  const [home, page] = [folder(t), folder(t)];
  fs.cpSync(dist, page, { recursive: true });
  const make = (source, name) => {
    fs.mkdirSync(path.dirname(path.join(page, "assets", name)), { recursive: true });
    execFileSync("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", source, path.join(page, "assets", name)]);
  };
  make("sine=440:d=200:r=8000", "hello.wav");
  make("sine=880:d=200:r=8000", "de/hello.wav");
  make("testsrc=s=256x256:d=1:r=1", "hilde.png");
  fs.writeFileSync(
    path.join(home, "map.toml"),
    `format = 1
name = "${HOSTILE}"
language = "en"
translations = { de = "de.po", ja = "ja.po", ar = "ar.po" }
size = [32, 32]
players = [{ name = "Red", team = 1 }, { name = "Blue", team = 1 }]
units = [{ name = "Hilde", kind = "dwarf", owner = "Red", at = [14, 16] }, { kind = "dwarf", owner = "Blue", at = [20, 16] }]
triggers = [{ when = { time = 0 }, do = [{ play = "long" }] }]
[scenes.long]
length = 300
shots = [{ at = 0, kind = "orbit", subject = "Hilde", distance = 4, height = 2 }]
sounds = [{ at = 0, file = "missing.ogg" }]
lines = [{ at = 0, hold = 290, speaker = "Hilde", text = "Good morning <b>all</b>", voice = "hello.wav", portrait = "hilde.png" }]
`,
  );
  const texts = {
    de: "Guten Morgen zusammen",
    ja: "おはようございます。東の門はゴブリンに奪われました。取り返しに行きましょう、今すぐに。",
    ar: "صباح الخير يا Hilde، لقد استولى العفاريت على البوابة الشرقية.",
  };
  for (const [language, text] of Object.entries(texts)) {
    const po = `msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\nmsgctxt "long/Hilde"\nmsgid "Good morning <b>all</b>"\nmsgstr "${text}"\n`;
    fs.writeFileSync(path.join(home, `${language}.po`), po);
  }
  return { home, page };
}

test("a player hears, chooses a language and chats, a spectator watches, and all text stays text", async (t) => {
  const files = voiced(t);
  const server = await relay(t, `--web ${files.page}`);
  const native = await host(t, server, "map.toml", files.home);
  const page = await newPage(t, { ...DESKTOP, locale: "de-AT" });
  const hears = (pitch) =>
    page.waitForFunction((pitch) => Math.abs(window.pitch() - pitch) < 10, pitch, { polling: 50 });
  await listen(page);
  await join(page, native.link, HOSTILE);
  await page.events.next("line", { text: "Guten Morgen zusammen" });
  await hears(880);
  await page.getByText("The sound missing.ogg stays silent").waitFor();
  await see(page, "Guten Morgen", "german");
  for (const language of ["ja", "ar"]) {
    await page.getByLabel("Language").selectOption(language);
    await hears(440);
    await screenshot(page, language);
  }
  await page.getByLabel("Language").selectOption("en");
  await see(page, "morning <b>all</b>");
  await page.getByLabel("Sound").uncheck();
  await hears(0);
  await page.getByLabel("Sound").check();
  await hears(440);

  await page.getByLabel("Chat").fill(`Grüße ${HOSTILE}`);
  await page.getByLabel("Chat").press("Enter");
  const { name, text } = await native.next("chat");
  assert.deepEqual([name, text], [HOSTILE, `Grüße ${HOSTILE}`]);
  await page.events.next("chat");
  await screenshot(page, "chat");
  assert.equal(await page.locator("#title").textContent(), HOSTILE);
  assert.equal(await page.locator("img, b").count(), 0);
  await page.keyboard.press("Escape");
  await hears(0);
  await native.next("skip", { player: "Blue" });
  await page.close();

  // The page may come from anywhere, and then takes a whole invite.
  const spectator = await newPage(t, SMALL);
  await spectator.goto(await fileServer(t));
  await spectator.getByLabel("Invite").fill(`intercut join '${native.spectate}'`);
  await spectator.getByRole("button", { name: "Go" }).click();
  await spectator.getByRole("button", { name: "Join" }).click();
  assert.equal((await spectator.events.next("started")).player, null);
  await spectator.events.next("line", { speaker: "Hilde" });
});

test("a hidden tab keeps its seat and its pace, and the others finish on time", async (t) => {
  // A page counts as seen while Playwright is attached to it, so that lets go once the page has joined.
  const root = process.getuid() === 0 ? ["--no-sandbox"] : [];
  const flags = [
    ...FLAGS,
    ...root,
    "--headless",
    "--window-size=500,400",
    "--remote-debugging-port=0",
    `--user-data-dir=${folder(t)}`,
  ];
  const child = spawn(executablePath, [...flags, "about:blank"], { stdio: ["ignore", "ignore", "pipe"] });
  try {
    const lines = readline.createInterface(child.stderr);
    const address = await new Promise((found) =>
      lines.on("line", (line) => line.includes("ws://") && found(line.match(/ws:.*/)[0])),
    );
    const connect = async () => {
      const connection = await chromium.connectOverCDP(address);
      const pages = connection.contexts()[0].pages();
      return [connection, pages.find((page) => page.url().startsWith("http")) ?? pages[0]];
    };
    const native = await host(t, await relay(t), "toll --ticks 600");
    const [connection, page] = await connect();
    await page.addInitScript(() => {
      window.told = [];
      addEventListener("intercut", ({ detail }) => window.told.push({ ...detail, isHidden: document.hidden }));
      // Catching up on its return would not do.
      addEventListener("intercut", ({ detail }) => detail.event === "finished" && (document.title = "finished"));
    });
    await join(page, native.link);
    await native.next("scene_started");
    await connection.close();
    const tabs = `http://${new URL(address).host}/json`;
    await fetch(`${tabs}/new`, { method: "PUT" });
    const { hash } = await native.next("finished");
    while (!(await (await fetch(`${tabs}/list`)).json()).some(({ title }) => title === "finished"));

    const told = await (await connect())[1].evaluate(() => window.told);
    const late = told.filter(({ tick }) => tick > 200);
    assert.ok(
      late.length > 3 && late.every(({ isHidden, event }) => isHidden && event !== "reconnecting"),
      JSON.stringify(told),
    );
    assert.equal(told.at(-1).hash, hash);
    assert.deepEqual([...native.named("left"), ...native.named("paused")], []);
  } finally {
    child.kill();
    // Its helpers write to the profile after it has exited, and hold its output open until they are done.
    await once(child, "close");
  }
});

test("where UDP is dropped a browser takes the WebSocket by itself, and it follows its match to the spare", async (t) => {
  const [first, spare] = [await relay(t), await relay(t, "")];
  const native = await host(t, first, `toll --ticks 400 --spare ${spare.address}`);
  const { port } = new URL(native.link);
  const tcpOnly = net.createServer((client) => {
    const onward = net.connect(port, "127.0.0.1");
    client
      .pipe(onward)
      .on("error", () => client.destroy())
      .pipe(client)
      .on("error", () => onward.destroy());
  });
  await once(tcpOnly.listen(0, "127.0.0.1"), "listening");
  cleanUp(t, () => tcpOnly.close());
  const page = await newPage(t, SMALL);
  await join(page, native.link.replace(`:${port}/`, `:${tcpOnly.address().port}/`));
  await page.getByText("By WebSocket").waitFor();
  await page.events.next("line");
  first.child.kill("SIGKILL");
  await page.events.next("moved");
  await assertSameEnd(t, spare, native, page);
});

test("under a public name, plain HTTP leads to HTTPS, and both transports work there", async (t) => {
  const server = await relay(t, `--web ${dist} --host-key sesame`);
  // It stands in for a certificate from a public authority.
  const flags = ["--host-resolver-rules=MAP relay.example.org 127.0.0.1", "--no-proxy-server"];
  const page = await newPage(t, { ...SMALL, ignoreHTTPSErrors: true }, flags);
  for (const transport of ["WebTransport", "WebSocket"]) {
    const native = await host(t, server, "toll --ticks 60 --host-key sesame");
    await page.goto("about:blank");
    await join(page, `${native.link.replace("127.0.0.1", "relay.example.org")}&transport=${transport.toLowerCase()}`);
    assert.match(page.url(), /^https:\/\/relay.example.org/);
    assert.equal((await page.events.next("finished")).hash, (await native.next("finished")).hash);
    await page.getByText(`By ${transport}`).waitFor();
  }
});

test("a second tab gets a seat of its own, and a new tab returns to the seat of one that was closed", async (t) => {
  const home = folder(t);
  const seats = ["Red", "Blue", "Green"].map((name) => `{ name = "${name}", team = 1 }`);
  fs.writeFileSync(path.join(home, "map.toml"), `format = 1\nname = "Three"\nsize = [16, 16]\nplayers = [${seats}]\n`);
  const native = await host(t, await relay(t), "map.toml", home);
  const context = await (await browser(t)).newContext({ viewport: { width: 320, height: 320 } });
  const open = async () => {
    const page = await watched(t, await context.newPage());
    await join(page, native.link);
    await page.getByText("By Web").waitFor();
    return page;
  };
  const seatOf = async (page) => (await page.events.next("started")).player;
  const [first, second] = [await open(), await open()];
  assert.deepEqual([await seatOf(first), await seatOf(second)], ["Blue", "Green"]);
  await first.close();
  assert.equal(await seatOf(await open()), "Blue");
});

test("a wrong link, a full match and a relay that is down each say so, and what to do", async (t) => {
  const server = await relay(t);
  const native = await host(t, server, "toll");
  await start(t, "intercut", folder(t), `join ${native.play} --headless`).next("started");
  const page = await newPage(t);
  const troubleAt = async (link) => {
    await page.goto("about:blank");
    await join(page, link);
    return trouble(page);
  };
  await page.goto(native.link.slice(0, -5));
  assert.match(await trouble(page), /no invite: the key must be 32 hex digits[^]*Ask the host for the link again/);
  assert.match(await troubleAt(`${native.link.slice(0, -8)}00000000`), /invite[^]*may be over. Ask the host/);
  // A full stop after a link is no part of it.
  assert.match(await troubleAt(`${native.link}.`), /seat[^]*the link to spectate/);
  await screenshot(page, "full");
  server.child.kill("SIGKILL");
  await server.exit;
  assert.match(
    await troubleAt(`${await fileServer(t)}#join=${native.play}`),
    /Cannot reach a relay at 127.0.0.1[^]*whether the relay is running/,
  );
});
