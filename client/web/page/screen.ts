// The page's own parts, around the canvas. Text is only ever set as text.

import { describe } from "../link/pipes.js";

/** An error that says what to do about it. */
export class Trouble extends Error {
  readonly advice: string;

  constructor(message: string, advice: string) {
    super(message);
    this.advice = advice;
  }
}

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

export const canvas = element("canvas", HTMLCanvasElement);

export function setText(id: string, text: string): void {
  element(id, HTMLElement).textContent = text;
}

export function reveal(...ids: string[]): void {
  for (const id of ids) element(id, HTMLElement).hidden = false;
}

/** Shows one panel over the canvas, or none. */
export function showPanel(id: "loading" | "home" | "join" | "trouble" | undefined): void {
  for (const panel of document.querySelectorAll<HTMLElement>(".panel")) panel.hidden = panel.id !== id;
}

/** With no share, the bar only shows that something is going on. */
export function showProgress(text: string, share?: number): void {
  showPanel("loading");
  setText("doing", text);
  const bar = element("progress", HTMLProgressElement);
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

export function showTrouble(error: unknown): void {
  // The first cause is the true one.
  if (!element("trouble", HTMLElement).hidden) return;
  showPanel("trouble");
  setText("cause", sentence(describe(error)));
  setText("advice", error instanceof Trouble ? error.advice : "Load the page again.");
}

/** Something that does not stop play. */
export function showNotice(text: string): void {
  element("notices", HTMLElement).append(Object.assign(document.createElement("li"), { textContent: sentence(text) }));
  reveal("notice");
}
