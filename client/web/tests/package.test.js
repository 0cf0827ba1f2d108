// The npm package, packed and installed outside the checkout, and its example.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";

import { Matrix4, Quaternion, Vector3 } from "three";

import { browser, fileServer, newPage, program, relay, root, screenshot, watched, web } from "./support.js";

const home = fs.mkdtempSync(path.join(os.tmpdir(), "intercut-"));
after(() => fs.rmSync(home, { recursive: true }));
const run = (command, ...words) => execFileSync(command, words, { cwd: home, encoding: "utf8", maxBuffer: 1 << 28 });
const [packed] = Object.values(JSON.parse(run("npm", "pack", "--json", path.join(web, "package"))));
fs.writeFileSync(path.join(home, "package.json"), '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${packed.filename}`);
fs.writeFileSync(path.join(home, "all.js"), 'export * from "intercut";');
const { cueSamples, init, Ledger, Presenter, Scenes, TurnStream } = await import(path.join(home, "all.js"));
await init();

const camera = { position: [0, 5, 10], rotation: [0, 0, 0, 1], fov: 45 };
const view = (seat, fraction = 0) => ({ seat, camera, width: 1920, height: 1080, fraction });
const gate = fs.readFileSync(path.join(web, "example/gate.toml"), "utf8");

test("it is under 600 kB", (t) => {
  t.diagnostic(`${packed.size} bytes`);
  assert.ok(packed.size < 600_000, `${packed.size} bytes`);
});

test("its README's program runs, and its types take the example and refuse a wrong call", () => {
  const readme = fs.readFileSync(path.join(home, "node_modules/intercut/README.md"), "utf8");
  fs.writeFileSync(path.join(home, "readme.js"), readme.match(/```js\n([^]*?)```/)[1]);
  assert.equal(run("node", "readme.js"), "Who goes there?\n");
  fs.copyFileSync(path.join(root, "tests/released/0.2/engines/hello.js"), path.join(home, "released.js"));
  assert.equal(run("node", "released.js"), "Who goes there?\n");

  fs.cpSync(path.join(web, "example"), path.join(home, "example"), { recursive: true });
  for (const name of ["three", "@types"])
    fs.symlinkSync(path.join(web, "node_modules", name), path.join(home, "node_modules", name));
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2023",
    noEmit: true,
    types: [],
    skipLibCheck: true,
  };
  fs.writeFileSync(path.join(home, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["example/*.ts"] }));
  const check = () => run(path.join(web, "node_modules/.bin/tsc"));
  check();
  fs.appendFileSync(path.join(home, "example/main.ts"), 'ledger.play(stream.scenes, "toll", { seat: 1 });');
  assert.throws(check, ({ stdout }) => stdout.includes("'seat' does not exist in type 'PlayOptions'"));
});

test("it gives the poses, lines and signals of `intercut track`", (t) => {
  const map = path.join(root, "tests/engines/parity.toml");
  const tracked = run(program("intercut"), "track", map, "--fps", "40", "--size", "1920x1080")
    .trim()
    .split("\n")
    .map((row) => JSON.parse(row));
  const facing = (degrees) =>
    new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), (-degrees * Math.PI) / 180).toArray();
  const stage = {
    subjects: [
      { id: 1, name: "Hilde", position: [14, 0, 16], rotation: facing(90), height: 1.4, radius: 0.36 },
      { id: 2, name: "Orm", position: [17, 0, 15], rotation: facing(250), height: 1.7, radius: 0.36 },
    ],
    actorSize: () => ({ height: 1.7, radius: 0.36 }),
  };
  const scenes = new Scenes(fs.readFileSync(map, "utf8"));
  const [ledger, presenter] = [new Ledger(), new Presenter(scenes)];
  let [worst, signals] = [[0, 0, 0], 0];
  for (const [index, row] of tracked.entries()) {
    if (index % 2 === 0) {
      ledger.beginTick();
      ledger.endRecords();
      if (index === 0) ledger.play(scenes, "all");
    }
    const frame = presenter.frame(ledger, stage, view(0, (index % 2) / 2));
    if (frame.scene === undefined && index === tracked.length - 1) break;
    const [eye, target] = [new Vector3(...row.eye), new Vector3(...row.target)];
    const turn = new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(eye, target, new Vector3(0, 1, 0)));
    turn.multiply(new Quaternion().setFromAxisAngle(new Vector3(0, 0, -1), (row.roll * Math.PI) / 180));
    const fov = 2 * Math.atan((Math.tan((row.fov * Math.PI) / 360) * 1080) / row.picture[3]);
    const between = turn.conjugate().multiply(new Quaternion(...frame.camera.rotation));
    const errors = [
      eye.distanceTo(new Vector3(...frame.camera.position)),
      (2 * Math.asin(Math.hypot(between.x, between.y, between.z)) * 180) / Math.PI,
      Math.abs(frame.camera.fov - (fov * 180) / Math.PI),
    ];
    assert.ok(
      errors.every((error) => error < 0.002),
      `${errors} on frame ${index}`,
    );
    worst = worst.map((most, at) => Math.max(most, errors[at]));
    assert.equal(frame.line?.text, row.line?.text);
    assert.deepEqual(
      frame.signals.map(({ name, data }) => [name, data]),
      row.signals.map(({ name, data }) => [name, data]),
    );
    signals += frame.signals.length;
  }
  assert.ok(tracked.length > 500 && signals === 2);
  t.diagnostic(`at worst ${worst.map((error) => error.toFixed(5))} tiles, degrees of turn and degrees of lens`);
});

test("with a game's own netcode, one seat skips while another watches, and a rollback loses nothing", () => {
  const scenes = new Scenes(gate);
  const [ledger, screens] = [new Ledger([0, 1]), [new Presenter(scenes), new Presenter(scenes)]];
  const frames = () => screens.map((screen, seat) => screen.frame(ledger, {}, view(seat)));
  const tick = () => {
    const sent = frames();
    ledger.beginTick();
    for (const [seat, frame] of sent.entries()) ledger.command(seat, frame.commands);
    ledger.endRecords();
    return ledger.changes;
  };
  tick();
  ledger.play(scenes, "toll");
  assert.deepEqual(
    frames().map(({ scene, isLocked, sounds }) => [scene, isLocked, sounds[0].cue]),
    [
      ["toll", true, "horn"],
      ["toll", true, "horn"],
    ],
  );
  const saved = ledger.save();
  screens[0].skip();
  assert.deepEqual(
    frames().map(({ scene }) => scene),
    [undefined, "toll"],
  );
  assert.deepEqual(tick(), [{ kind: "skipped", seat: 0 }]);
  ledger.load(saved);
  assert.deepEqual(tick(), [{ kind: "skipped", seat: 0 }]);
  while (!frames()[1].question) tick();
  assert.deepEqual([screens[0].vote("pay"), screens[1].vote("flee"), screens[1].vote("pay")], [true, false, true]);
  assert.ok([...tick(), ...tick()].some(({ kind, option }) => kind === "answered" && option === "pay"));
  assert.ok(ledger.isIdle && cueSamples("horn").some((sample) => sample > 0.05));
});

test("a director's script runs in the build that has scripts, and the usual build says that it does not", () => {
  const text = '[scenes.a]\nlength = 5\nshots = [{ at = 0, kind = "director", subject = "Orm", script = "a.rhai" }]';
  const scenes = new Scenes(text, { "a.rhai": 'fn choose(action) { "no_such_shot" }' });
  const [ledger, presenter, notices] = [new Ledger(), new Presenter(scenes), []];
  for (let tick = 0; tick < 5; tick++) {
    ledger.beginTick();
    ledger.endRecords();
    if (tick === 0) ledger.play(scenes, "a");
    notices.push(presenter.frame(ledger, { subjects: [{ id: 1, name: "Orm", position: [0, 0, 0] }] }, view(0)).notice);
  }
  assert.match(
    notices.join(""),
    process.env.INTERCUT_SCRIPTS ? /no shot is named `no_such_shot`/ : /a.rhai.*runs no scripts/,
  );
});

test("a wrong call throws what is wrong, and spoils nothing", () => {
  const scenes = new Scenes(gate);
  const [ledger, presenter] = [new Ledger(), new Presenter(scenes)];
  ledger.beginTick();
  ledger.endRecords();
  const wrong = [
    [() => new Scenes("[scenes.a]\nlenght = 3"), /scenes.toml:2[^]*length/],
    [() => new Scenes('[scenes.a]\nfile = "a.toml"'), /a.toml[^]*not among the files/],
    [() => new Ledger([16]), /no seat 16/],
    [() => ledger.command(-1, new Uint8Array(24)), /no seat -1/],
    [() => ledger.load(Uint8Array.of(1, 2, 3)), /no saved ledger/],
    [() => ledger.play(scenes, "nothing"), /nothing/],
    [() => new Presenter(scenes, { tile: 0 }), /`tile` cannot be 0/],
    [() => presenter.setComfort("shaek", 0), /no setting "shaek"/],
    [() => presenter.frame(ledger, {}, { seat: 0 }), /the view: missing field `camera`/],
    [
      () => presenter.frame(ledger, { subjects: [{ id: 1, name: "Orm", position: [NaN, 0, 0] }] }, view(0)),
      /"Orm" has a number/,
    ],
    [() => TurnStream.alone({ game: "gate", seats: [] }, scenes), /cannot be played/],
  ];
  for (const [call, message] of wrong) assert.throws(call, message);
  ledger.play(scenes, "toll");
  const ground = () => {
    throw new Error("no ground");
  };
  assert.throws(() => presenter.frame(ledger, { ground }, view(0)), /no ground/);
  assert.equal(presenter.frame(ledger, {}, view(0)).scene, "toll");
});

test("a match that is played alone gives its orders back, and ends", async () => {
  const stream = TurnStream.alone(
    { game: "count", seats: ["Red"], seed: 2n ** 63n, setup: Uint8Array.of(7), lastTick: 10 },
    new Scenes(gate),
  );
  assert.deepEqual([stream.seat, stream.seed, [...stream.setup], stream.scenes.ids], [0, 2n ** 63n, [7], ["toll"]]);
  const [ledger, orders] = [new Ledger(), []];
  assert.deepEqual(stream.poll(ledger), { kind: "start" });
  stream.send(Uint8Array.of(1, 2));
  while (stream.status !== "finished") {
    const due = stream.poll(ledger);
    if (!due) await new Promise(setImmediate);
    else stream.endTurn(ledger, Uint8Array.of(orders.push(...due.orders)));
  }
  assert.deepEqual([orders, ledger.tick], [[{ seat: 0, bytes: Uint8Array.of(1, 2) }], 10]);
});

async function playGate(page, name) {
  await page.getByRole("button", { name: "Pay fifty gold." }).waitFor();
  await screenshot(page, name);
  await page.getByRole("button", { name: "Pay fifty gold." }).click();
  await page.keyboard.down("ArrowUp");
}

test("the three.js example plays a match between two pages, and its host returns after a reload", async (t) => {
  const server = await relay(t, `--web ${path.join(web, "example/dist")}`);
  const chromium = await browser(t);
  const open = async () => watched(t, await chromium.newPage({ viewport: { width: 800, height: 450 } }));
  const [host, guest] = [await open(), await open()];
  await host.goto(`${server.page}#host`);
  await guest.goto(await host.getByRole("link").getAttribute("href"));
  await host.getByText("Escape skips").waitFor();
  await host.reload();
  await host.getByText("Escape skips").waitFor();
  await host.keyboard.press("Escape");
  await playGate(host, "example-skipper");
  assert.ok(await guest.getByText("Escape skips").isVisible());
  await playGate(guest, "example-watcher");
  const [first, second] = await Promise.all(
    [host, guest].map((page) => page.getByText("Finished with the hash").innerText()),
  );
  assert.equal(first, second);
});

test("the example plays alone", async (t) => {
  const page = await newPage(t);
  await page.goto(await fileServer(t, path.join(web, "example/dist")));
  await page.getByText("My grandmother built").waitFor();
  await screenshot(page, "example");
  await page.keyboard.press("Escape");
  await playGate(page, "example-alone");
  await page.getByText("Finished with the hash").waitFor();
});
