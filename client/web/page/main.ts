// Loads the client, and does what the link asks for.

import init from "../generated/page/page.js";
import { describe } from "../link/pipes.js";
import { download } from "./download.js";
import { playAlone, playWithOthers } from "./playing.js";
import { asked, linkTo } from "./route.js";
import { element, setText, showNotice, showPanel, showProgress, showTrouble, Trouble } from "./screen.js";
import { speakers } from "./speakers.js";
import { takeFile, watchDropped, watchLinked } from "./watching.js";
import { requireGraphics } from "./window.js";

/** `client/web/build` fills it in. */
declare const MODULE_BYTES: number;

async function load(): Promise<void> {
  if (location.protocol === "file:") {
    throw new Trouble(
      "a browser runs this page only from a web server",
      "Serve its folder, as `intercut-relay --web FOLDER` does.",
    );
  }
  await requireGraphics();
  const bytes = await download("intercut.wasm", (share) => showProgress("Loading", share), {
    length: MODULE_BYTES,
  }).catch((error: unknown) => {
    throw new Trouble(`the game did not load: ${describe(error)}`, "Check your connection, and try again.");
  });
  await init({ module_or_path: bytes });
}

async function follow(): Promise<void> {
  const [invite, mission, log, file] = (["join", "play", "log", "file"] as const).map(asked);
  if (invite !== undefined) return playWithOthers(invite);
  if (mission !== undefined) return playAlone(mission);
  if (log !== undefined) return watchLinked(log);
  if (file !== undefined) return watchDropped(file);
  if (location.hash.length > 1 && asked("lang") === undefined) {
    throw new Trouble("this link names no match, mission or log", "Ask for the link again, and copy the whole of it.");
  }
  showPanel("home");
}

function listen(loaded: Promise<void>): void {
  const take = (file: File | undefined): void => {
    if (!file) return;
    // A wrong file must not hide a match that is being played.
    const isOpen = !element("bar", HTMLElement).hidden;
    const tell = (error: unknown): void =>
      showNotice(`${describe(error)}. ${error instanceof Trouble ? error.advice : ""}`.trim());
    loaded.then(() => takeFile(file, !element("home", HTMLElement).hidden)).catch(isOpen ? tell : showTrouble);
  };
  const onDrag = (event: DragEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") take(event.dataTransfer?.files[0]);
  };
  for (const kind of ["dragover", "drop"] as const) addEventListener(kind, onDrag, { capture: true });
  const chooser = element("file", HTMLInputElement);
  chooser.onchange = () => take(chooser.files?.[0]);
  element("pasting", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    const text = element("invite", HTMLInputElement).value.trim();
    location.assign(
      /^https?:\/\//.test(text) ? text : linkTo({ join: /intercut:\/\/[^\s'"]*/.exec(text)?.[0] ?? text }),
    );
  };
  element("again", HTMLButtonElement).onclick = () => location.reload();
  element("dismiss", HTMLButtonElement).onclick = () => {
    element("notices", HTMLElement).replaceChildren();
    element("notice", HTMLElement).hidden = true;
  };
  addEventListener("hashchange", () => location.reload());
  addEventListener("error", ({ message }) => showTrouble(new Error(message.replace(/^Uncaught (Error: )?/, ""))));
  speakers.onFault = showNotice;
  addEventListener("intercut", ({ detail }) => {
    if (detail.event === "notice") showNotice(String(detail.message));
    // A screen reader cannot read the canvas.
    if (detail.event === "line" || detail.event === "chat") {
      setText(
        "said",
        [detail.speaker ?? detail.player, detail.text].filter((part) => typeof part === "string").join(": "),
      );
    }
  });
}

const loaded = load();
listen(loaded);
loaded.then(follow).catch(showTrouble);
