// What the window's code asks of the page. `client/tools/src/browser.rs` is the other side.

import { assetUrl, fetched } from "./assets.js";
import { stored, store } from "./storage.js";

export { Paragraph } from "./paragraph.js";
export { addCue, prepareSound, sound, stopOtherSounds } from "./speakers.js";

/** A line of `intercut --json`. */
export interface Report {
  event: string;
  [field: string]: unknown;
}

declare global {
  interface WindowEventMap {
    intercut: CustomEvent<Report>;
  }
}

/** Each becomes the event `intercut` on the window, once the code that gave it has returned. */
export function report(line: string): void {
  const detail = JSON.parse(line) as Report;
  queueMicrotask(() => dispatchEvent(new CustomEvent("intercut", { detail })));
}

export function notice(message: string): void {
  report(JSON.stringify({ event: "notice", message }));
}

export function asset(name: string): Uint8Array | undefined {
  return fetched(assetUrl(name));
}

export function assetLength(name: string): number | undefined {
  return asset(name)?.length;
}

export function setting(key: string): number | undefined {
  const value = stored(`setting.${key}`);
  if (value !== undefined) return Number(value);
  return key === "reduced_motion" && matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : undefined;
}

export function saveSetting(key: string, value: number): void {
  store(`setting.${key}`, String(value));
}
