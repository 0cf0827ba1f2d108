// The clock of every link, and an alarm that rings on time in a hidden tab too.

/**
 * While a long frame blocks the page, or a phone has put it to sleep, nothing from the relay is read. No more than this of
 * such a gap counts, or the link would take it for the relay's silence.
 */
const LONGEST_GAP_SECONDS = 0.3;

let last = performance.now();
let elapsed = 0;

export function seconds(): number {
  const now = performance.now();
  elapsed += Math.min((now - last) / 1000, LONGEST_GAP_SECONDS);
  last = now;
  return elapsed;
}

const WORKER =
  "let timer; onmessage = ({ data }) => { clearTimeout(timer); timer = setTimeout(postMessage, data, 0); };";

/** A hidden tab's own timers fire once a second or less, and a worker's do not slow. */
export class Alarm {
  #worker: Worker | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #due = Infinity;
  readonly #ring: () => void;

  constructor(ring: () => void) {
    this.#ring = () => {
      this.#due = Infinity;
      ring();
    };
    if (typeof Worker !== "undefined") {
      this.#worker = new Worker(URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" })));
      this.#worker.onmessage = this.#ring;
    }
  }

  /** Makes it ring within this many seconds. */
  within(delay: number): void {
    const due = seconds() + delay;
    if (due >= this.#due) return;
    this.#due = due;
    const milliseconds = Math.ceil(delay * 1000);
    this.#worker?.postMessage(milliseconds);
    // This one serves where there is no worker, or a page's policy forbids it.
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#ring, milliseconds);
  }

  /** After this it rings only by the page's own timer. */
  endWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
