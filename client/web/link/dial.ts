// Reaches a relay: by WebTransport, or else by a WebSocket.

import { openWebSocket, openWebTransport, type Pipe, type Transport } from "./pipes.js";

/** How long WebTransport is tried alone, and how long a dial may take in all. */
const HEAD_START_MS = 1000;
const TIMEOUT_MS = 8000;

/** `page` is where the relay answers HTTP. With `only`, no other transport is tried. */
export async function dial(page: string, only: Transport | undefined): Promise<Pipe> {
  const url = new URL("intercut", page);
  // A page that has come from this very relay by TLS has shown that that works.
  if (typeof location !== "undefined" && location.protocol === "https:" && url.host === location.host)
    url.protocol = "https:";
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(TIMEOUT_MS)]);
  const unreachable = (cause: string): Error => new Error(`cannot reach a relay at ${url.host}: ${cause}`);
  try {
    const answer = await fetch(url, { signal, cache: "no-store" }).catch(() => {
      throw unreachable("it does not answer, or this browser does not trust its certificate");
    });
    if (!answer.ok) throw unreachable(answer.status === 403 ? await answer.text() : "what answers there is no relay");
    const { certificate } = (await answer.json()) as { certificate: string | null };

    const attempts: Promise<Pipe>[] = [];
    let headStart: Promise<unknown> = Promise.resolve();
    if (only !== "websocket" && certificate !== null && typeof WebTransport !== "undefined") {
      const attempt = openWebTransport(url, certificate, signal);
      attempts.push(attempt);
      headStart = new Promise((resolve) => {
        setTimeout(resolve, HEAD_START_MS);
        attempt.catch(resolve);
      });
    }
    if (only !== "webtransport") {
      attempts.push(
        headStart.then(() => {
          signal.throwIfAborted();
          return openWebSocket(url, signal);
        }),
      );
    }
    return await Promise.any(attempts).catch(() => {
      throw unreachable(`${only ?? "neither WebTransport nor a WebSocket"} ${only ? "does not get" : "gets"} through`);
    });
  } finally {
    done.abort();
  }
}
