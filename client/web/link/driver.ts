// Puts a link on one connection after another, as it asks.

import { Alarm, seconds } from "./clock.js";
import { dial } from "./dial.js";
import { describe, type Pipe, type Transport } from "./pipes.js";

/** `Link` in `src/lib.rs`. */
export interface Link {
  readonly relay: string;
  wanted(isSpare: boolean): string | undefined;
  handleConnected(isSpare: boolean): void;
  handle(kind: number, bytes: Uint8Array): void;
  handleClosed(cause: string): void;
  pollOutput(): Uint8Array | undefined;
  pollTimeout(): number | undefined;
}

/** The game is told this often that a tick may be due. */
const NEWS_SECONDS = 0.025;
const REDIAL_SECONDS = 0.7;
const MOST_DIALS = 4;
/** How long a client that leaves waits for the relay to confirm it. */
const GOODBYE_MS = 1000;

export class Driver {
  #onNews: (() => void) | undefined;
  readonly #link: Link;
  readonly #only: Transport | undefined;
  readonly #alarm = new Alarm(() => this.#wake());
  readonly #routes = [false, true].map((isSpare) => ({ isSpare, dials: 0, next: 0 }));
  #pipe: Pipe | undefined;
  /** Until the first dial has ended, the link's greeting waits in it. */
  #isHeld = true;
  #isClosed = false;
  /** Why the first dial failed, until another succeeds. */
  #unreachable: Error | undefined;

  constructor(link: Link, only?: Transport) {
    this.#link = link;
    this.#only = only;
    dial(link.relay, only).then(
      (pipe) => {
        if (this.#isHeld) this.#use(pipe);
        else pipe.close();
      },
      (error: unknown) => {
        if (!this.#isHeld) return;
        this.#isHeld = false;
        this.#unreachable = new Error(describe(error));
        // That closes it, unless it knows of a spare.
        link.handleClosed(describe(error));
        this.#wake();
      },
    );
    this.flush();
  }

  get transport(): Transport | undefined {
    return this.#pipe?.transport;
  }

  /** It is called when a tick may be due, also in a hidden tab. The link may have closed before there was one. */
  set onNews(listener: (() => void) | undefined) {
    this.#onNews = listener;
    this.#alarm.within(NEWS_SECONDS);
  }

  /** Waits until `poll` gives what the relay has let in, or throws why not. */
  entry<T>(poll: () => T | undefined): Promise<T> {
    return new Promise((resolve, reject) => {
      this.onNews = () => {
        try {
          const entered = poll();
          if (entered === undefined) return;
          resolve(entered);
        } catch (error) {
          reject(this.#unreachable ?? new Error(describe(error)));
        }
        this.onNews = undefined;
      };
    });
  }

  /** Sends what the link has to say. Call it after anything is done to its session. */
  flush(): void {
    if (this.#isClosed) return;
    const link = this.#link;
    if (!this.#isHeld) {
      for (let message = link.pollOutput(); message; message = link.pollOutput()) {
        this.#pipe?.send(message as Uint8Array<ArrayBuffer>);
      }
    }
    const timeout = link.pollTimeout();
    if (timeout === undefined) {
      this.#isClosed = true;
      this.#isHeld = false;
      // The turns that have come may still have to be run.
      setTimeout(() => this.#pipe?.close(), GOODBYE_MS);
      this.#alarm.within(NEWS_SECONDS);
      return;
    }
    this.#dialAsWanted();
    this.#alarm.within(this.#isHeld ? NEWS_SECONDS : Math.min(timeout, NEWS_SECONDS));
  }

  #wake(): void {
    try {
      this.#onNews?.();
    } finally {
      this.flush();
      if (this.#isClosed && this.#onNews) this.#alarm.within(NEWS_SECONDS);
      else if (this.#isClosed) this.#alarm.endWorker();
    }
  }

  #dialAsWanted(): void {
    for (const route of this.#routes) {
      const page = this.#link.wanted(route.isSpare);
      if (page === undefined || seconds() < route.next || route.dials >= MOST_DIALS) continue;
      route.next = seconds() + REDIAL_SECONDS;
      route.dials += 1;
      void dial(page, this.#only)
        .finally(() => (route.dials -= 1))
        .then(
          (pipe) => {
            if (this.#link.wanted(route.isSpare) === undefined) return pipe.close();
            this.#link.handleConnected(route.isSpare);
            this.#use(pipe);
          },
          // The link's patience says when to give up.
          () => undefined,
        );
    }
  }

  #use(pipe: Pipe): void {
    this.#pipe?.close();
    this.#pipe = pipe;
    this.#isHeld = false;
    this.#unreachable = undefined;
    const hear = (give: () => void): void => {
      if (this.#pipe !== pipe) return;
      give();
      // A fault in the game must not end the reading.
      queueMicrotask(() => this.#wake());
    };
    pipe.listen({
      message: (kind, bytes) => hear(() => this.#link.handle(kind, bytes)),
      closed: (cause) =>
        hear(() => {
          this.#pipe = undefined;
          pipe.close();
          this.#link.handleClosed(cause);
        }),
    });
    this.flush();
  }
}
