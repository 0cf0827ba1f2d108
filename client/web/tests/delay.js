// The browser's half of the benchmark `browser`: `delay.js PAGE INVITE TRANSPORT` plays to the end, and prints each order's delay.

import { chromium } from "playwright-core";

import { executablePath, FLAGS } from "./support.js";

const [site, invite, transport] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: FLAGS });
const page = await browser.newPage();
await page.goto(site);
const delays = await page.evaluate(
  async ([site, invite, transport]) => {
    const { init, Ledger, TurnStream } = await import(`${site}intercut.js`);
    await init();
    const [stream, ledger] = [await TurnStream.join(invite, { game: "delay" }, { transport }), new Ledger()];
    const [given, delays] = [[], []];
    const run = () => {
      for (let due = stream.poll(ledger); due; due = stream.poll(ledger)) {
        if (due.kind !== "turn") continue;
        for (const { seat } of due.orders)
          if (seat === stream.seat) delays.push(performance.now() - given[delays.length]);
        stream.endTurn(ledger, new Uint8Array());
      }
    };
    stream.onNews(run);
    // The native player keeps the same times.
    for (let start; stream.status !== "finished"; await new Promise((next) => setTimeout(next, 1))) {
      run();
      if (stream.status !== "playing") continue;
      start ??= performance.now();
      if (performance.now() - start < 200 * given.length + 100 * ((given.length * 0.618034) % 1)) continue;
      given.push(performance.now());
      stream.send(Uint8Array.of(0));
    }
    return delays;
  },
  [site, invite, transport],
);
console.log(JSON.stringify(delays));
await browser.close();
