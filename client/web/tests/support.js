// The real programs, a real Chromium, and a plain file server. Each ends with its test.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";

import { chromium } from "playwright-core";

export const web = path.resolve(import.meta.dirname, "..");
export const root = path.resolve(web, "../..");
export const dist = path.join(web, "dist");
const target = process.env.INTERCUT_TARGET ?? path.join(root, "target");
export const program = (name) => path.join(target, "debug", name);
/** Whatever has not happened after this long has hung. */
const PATIENCE = 60_000;

export const DESKTOP = { viewport: { width: 960, height: 560 } };
export const PHONE = {
  viewport: { width: 390, height: 720 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
  userAgent:
    "Mozilla/5.0 (Linux; Android 15) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0 Mobile Safari/537.36",
};

const cleanUps = new WeakMap();

/** Runs `step` when the test ends, newest first. Node's own hooks stop at one that throws, and leave processes running. */
export function cleanUp(t, step) {
  if (!cleanUps.has(t)) {
    cleanUps.set(t, []);
    t.after(async () => {
      const errors = [];
      for (const step of cleanUps.get(t).reverse()) {
        try {
          await step();
        } catch (error) {
          errors.push(error);
        }
      }
      if (errors.length > 0) throw new AggregateError(errors, errors.join("\n"));
    });
  }
  cleanUps.get(t).push(step);
}

export function folder(t) {
  const made = fs.mkdtempSync(path.join(os.tmpdir(), "intercut-"));
  cleanUp(t, () => fs.rmSync(made, { recursive: true, force: true, maxRetries: 5 }));
  return made;
}

/** The JSON events of a program or a page. */
export class Events {
  all = [];
  #read = 0;
  #wake = () => {};

  add(event) {
    this.all.push(event);
    this.#wake();
  }

  named(name) {
    return this.all.filter(({ event }) => event === name);
  }

  /** The next with this name and these fields. */
  async next(name, fields = {}) {
    const deadline = AbortSignal.timeout(PATIENCE);
    deadline.onabort = () => this.#wake();
    while (!deadline.aborted) {
      if (this.#read === this.all.length) await new Promise((wake) => (this.#wake = wake));
      while (this.#read < this.all.length) {
        const event = this.all[this.#read++];
        if (Object.entries({ event: name, ...fields }).every(([key, value]) => event[key] === value)) return event;
      }
    }
    throw new Error(
      `no ${name} ${JSON.stringify(fields)} came after\n${this.all.map((it) => JSON.stringify(it)).join("\n")}`,
    );
  }
}

export function start(t, name, cwd, line) {
  const env = { ...process.env, XDG_CONFIG_HOME: cwd, XDG_STATE_HOME: cwd, RUST_LOG: process.env.RUST_LOG ?? "warn" };
  const child = spawn(program(name), [...line.split(" "), "--json"], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const events = Object.assign(new Events(), { child, exit: once(child, "exit").then(([code]) => code) });
  cleanUp(t, () => child.kill("SIGKILL") && events.exit);
  readline.createInterface(child.stdout).on("line", (text) => events.add(JSON.parse(text)));
  return events;
}

export async function relay(t, flags = `--web ${dist}`) {
  const home = folder(t);
  const running = start(t, "intercut-relay", home, `--listen 127.0.0.1:0 --data data ${flags}`.trim());
  return Object.assign(running, await running.next("listening"), { home });
}

/** A native player who hosts, and the invites that they print. */
export async function host(t, { address }, line, cwd = folder(t)) {
  const running = start(t, "intercut", cwd, `host ${line} --relay ${address} --headless`);
  return Object.assign(running, await running.next("invite"));
}

/** It knows nothing of Intercut, and serves the page from a folder of its site. */
export async function fileServer(t, files = dist) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const server = http.createServer((request, response) => {
    const name = new URL(request.url, "http://x").pathname.replace(/^\/game\//, "") || "index.html";
    const file = name.startsWith("/logs/") ? path.join(root, "tests/released", name.slice(6)) : path.join(files, name);
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": types[path.extname(name)] ?? "application/octet-stream" });
    fs.createReadStream(file).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanUp(t, () => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/game/`;
}

export const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
export const FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"];

export async function browser(t, flags = []) {
  const opened = await chromium.launch({ executablePath, args: [...FLAGS, ...flags] });
  cleanUp(t, () => opened.close());
  return opened;
}

/** Gives a page its `events`, and makes any exception in it fail the test. */
export async function watched(t, page) {
  const events = new Events();
  const faults = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on(
    "console",
    (message) =>
      message.type() === "error" && /panic|wgpu|Content Security/i.test(message.text()) && faults.push(message.text()),
  );
  // This follows the clean-ups, so the browser has closed and has reported every fault.
  t.after(() => assert.ok(faults.length === 0, faults.join("\n")));
  await page.exposeFunction("tell", (event) => events.add(event));
  await page.addInitScript(() => addEventListener("intercut", ({ detail }) => window.tell(detail)));
  return Object.assign(page, { events });
}

export async function newPage(t, device = DESKTOP, flags = []) {
  // Without this, an imitated phone has a canvas of too few pixels.
  const scale = `--force-device-scale-factor=${device.deviceScaleFactor ?? 1}`;
  const context = await (await browser(t, [scale, ...flags])).newContext(device);
  return watched(t, await context.newPage());
}

export async function join(page, link, name = "") {
  await page.goto(link);
  await page.getByLabel("Your name").fill(name);
  await page.getByRole("button", { name: "Join" }).click();
}

/** Screenshots are left in `target/tmp`. */
export async function screenshot(page, name) {
  const file = path.join(target, "tmp", `web-${name}.png`);
  await page.screenshot({ path: file });
  return file;
}

/** Waits until the screen shows these words, as a player would read them, and gives where the first is. */
export async function see(page, words, name = "last") {
  const wanted = words.split(" ");
  for (const deadline = AbortSignal.timeout(PATIENCE); !deadline.aborted;) {
    const picture = await screenshot(page, name);
    // It reads dark on light best, and large.
    const filter = "format=rgb24,scale=2048:-1,format=gray,lut=y='255-clip((val-110)*2.5,0,255)'";
    const clear = execFileSync(
      "ffmpeg",
      ["-v", "error", "-i", picture, "-vf", filter, "-f", "image2", "-c:v", "pgm", "-"],
      { maxBuffer: 1 << 26 },
    );
    const table = execFileSync("tesseract", ["-", "-", "--psm", "11", "tsv"], {
      input: clear,
      stdio: "pipe",
      env: { ...process.env, OMP_THREAD_LIMIT: "1" },
    });
    const rows = String(table)
      .split("\n")
      .map((row) => row.split("\t"))
      .filter((row) => row[11]?.trim());
    const found = rows.find((_, at) => wanted.every((word, more) => rows[at + more]?.[11].includes(word)));
    if (found) {
      const [left, top, width, height] = found
        .slice(6, 10)
        .map((pixels) => (pixels * page.viewportSize().width) / 2048);
      return [left + width / 2, top + height / 2];
    }
  }
  throw new Error(`the screen never showed "${words}"`);
}

/** What the page says has gone wrong, and what to do. */
export async function trouble(page) {
  await page.getByRole("alert").waitFor();
  return page.getByRole("alert").innerText();
}

/** Lets `loudness` hear what a page sends to its speakers. */
export async function listen(page) {
  await page.addInitScript(() => {
    const { connect } = AudioNode.prototype;
    AudioNode.prototype.connect = function (to) {
      if (to instanceof AudioDestinationNode)
        connect.call(this, (window.ear = new AnalyserNode(to.context, { fftSize: 8192, smoothingTimeConstant: 0 })));
      return connect.call(this, to);
    };
    // The pitch that is loudest, or 0 in silence.
    window.pitch = () => {
      const levels = new Float32Array(4096).fill(-Infinity);
      window.ear?.getFloatFrequencyData(levels);
      const most = Math.max(...levels);
      return most > -70 ? (levels.indexOf(most) * window.ear.context.sampleRate) / 8192 : 0;
    };
  });
}
