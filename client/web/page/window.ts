// Opens the game's window on the canvas.

import type { Script } from "../generated/page/page.js";
import { describe } from "../link/pipes.js";
import { offerLanguages, prepare } from "./language.js";
import { canvas, element, reveal, setText, showPanel, showProgress, showTrouble, Trouble } from "./screen.js";
import { setMuted } from "./speakers.js";

const NO_GRAPHICS =
  "Switch on graphics acceleration in the browser's settings, or open this link in a current Chrome, Edge, Firefox or Safari.";

/** It is asked before the relay is dialled, so that a browser that cannot draw costs no seat. */
export async function requireGraphics(): Promise<void> {
  const { gpu } = navigator as { gpu?: { requestAdapter(): Promise<unknown> } };
  if (document.createElement("canvas").getContext("webgl2") ?? (await gpu?.requestAdapter())) return;
  throw new Trouble("this browser has neither WebGPU nor WebGL 2, so it cannot draw the game", NO_GRAPHICS);
}

interface Shown {
  script(): Script;
  setLanguage(script: Script, language: string): void;
}

export async function openWindow(shown: Shown, open: () => Promise<void>): Promise<void> {
  const script = shown.script();
  document.title = `Intercut: ${script.title}`;
  setText("title", script.title);
  const language = await prepare(script);
  showProgress("Opening the window");
  reveal("bar");
  await open().catch((error: unknown) => {
    throw new Trouble(`the window does not open: ${describe(error)}`, NO_GRAPHICS);
  });
  offerLanguages(script, language, (language) => {
    shown.setLanguage(script, language);
    canvas.focus();
  });
  const sound = element("sound", HTMLInputElement);
  sound.onchange = () => {
    setMuted(!sound.checked);
    canvas.focus();
  };
  canvas.addEventListener("webglcontextlost", () =>
    showTrouble(new Error("the browser has taken its graphics device away")),
  );
  showPanel(undefined);
}
