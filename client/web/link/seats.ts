// Seats' secrets in the browser's storage, so that a reload or a new tab returns to the seat.
//
// A tab holds a lock on its seat, so that a second tab with the same invite gets a seat of its own. The lock also keeps
// a browser from freezing the tab while it is hidden.

const PREFIX = "intercut.seat.";
const KEPT_MS = 7 * 24 * 3600 * 1000;
/** After a reload, the old page may hold the lock a little longer. */
const RELOAD_MS = 2000;

/**
 * A page that has come by plain HTTP has no locks, so its seat is kept for its own tab alone. There is nothing where the
 * player has switched storage off, or in Node.
 */
function stores(): { local: Storage; session: Storage; locks: LockManager | undefined } | undefined {
  try {
    const locks = isSecureContext ? navigator.locks : undefined;
    return { local: locks ? localStorage : sessionStorage, session: sessionStorage, locks };
  } catch {
    return undefined;
  }
}

export class Seat {
  text = "";
  #key: string | undefined;
  #release: (() => void) | undefined;

  /** Whether this very tab has had a seat by this invite. */
  static isHeld(invite: string): boolean {
    const store = stores();
    const key = store?.session.getItem(PREFIX + invite);
    return typeof key === "string" && typeof store?.local.getItem(key) === "string";
  }

  /** Takes the seat that an invite left behind, or else a place for a new one. A host does so once its match is made. */
  async claim(invite: string): Promise<this> {
    const store = stores();
    if (!store) return this;
    const keys = Object.keys(store.local).filter((key) => key.startsWith(PREFIX));
    // Each text starts with the time at which it was last added to.
    for (const key of keys)
      if (!(Date.now() - parseInt(store.local.getItem(key) ?? "") < KEPT_MS)) store.local.removeItem(key);
    const own = store.session.getItem(PREFIX + invite);
    const others = keys.filter((key) => key.startsWith(`${PREFIX}${invite}.`) && key !== own);
    const left = this.text ? [] : [...(own === null ? [] : [own]), ...others];
    for (const key of [...left, `${PREFIX}${invite}.${Math.random()}`]) {
      if (store.locks && !(await this.#lock(store.locks, key, key === own))) continue;
      this.#key = key;
      this.text ||= (store.local.getItem(key) ?? "").replace(/^\d+/, "");
      store.session.setItem(PREFIX + invite, key);
      break;
    }
    if (this.text) this.append("");
    return this;
  }

  append(text: string): void {
    this.text += text;
    const store = stores();
    if (!store) throw new Error("there is no storage");
    if (this.#key !== undefined) store.local.setItem(this.#key, `${Date.now()}${this.text}`);
  }

  /** There is nothing to return to. */
  remove(): void {
    if (this.#key !== undefined) stores()?.local.removeItem(this.#key);
    this.release();
  }

  /** Lets another tab, or a later join in this one, return to it. */
  release(): void {
    this.#key = undefined;
    this.#release?.();
  }

  #lock(locks: LockManager, key: string, waits: boolean): Promise<boolean> {
    return new Promise((resolve) => {
      const hold = (lock: Lock | null): Promise<void> | undefined => {
        resolve(lock !== null);
        return lock ? new Promise((release) => (this.#release = release)) : undefined;
      };
      locks
        .request(key, waits ? { signal: AbortSignal.timeout(RELOAD_MS) } : { ifAvailable: true }, hold)
        .catch(() => resolve(false));
    });
  }
}
