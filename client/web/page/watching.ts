// A log in the replay viewer.

import { Replay } from "../generated/page/page.js";
import { describe } from "../link/pipes.js";
import { download } from "./download.js";
import { asked, linkTo } from "./route.js";
import { canvas, element, reveal, setText, showPanel, showProgress, showTrouble, Trouble } from "./screen.js";
import { openWindow } from "./window.js";

/** A relay keeps no longer log unless it is told to. */
const MAX_LOG_BYTES = 256 << 20;
/** Verifying takes this long at a time, so that the viewer still draws. */
const SLICE_MS = 30;
const CACHE = "intercut.log";
const FIND_A_LOG =
  "A log's name ends in .iclog. A relay keeps one of each match, and `intercut --log FILE` writes a player's.";

const cacheKey = (name: string): URL => new URL(`dropped/${encodeURIComponent(name)}`, document.baseURI);

function open(name: string, bytes: Uint8Array): Replay {
  try {
    return new Replay(name, bytes);
  } catch (error) {
    throw new Trouble(`cannot play ${describe(error)}`, FIND_A_LOG);
  }
}

/**
 * The last file that was dropped is kept in this browser, so that a link to one of its ticks opens.
 * Unless the first page is showing, the viewer can start only after a reload.
 */
export async function takeFile(file: File, canStart: boolean): Promise<void> {
  if (file.size > MAX_LOG_BYTES)
    throw new Trouble(`${file.name} is over the page's limit of 256 MiB`, "Try `intercut watch`.");
  const replay = open(file.name, new Uint8Array(await file.arrayBuffer()));
  // There is no cache by plain HTTP, and it may be full.
  const isKept = await keep(file).then(
    () => true,
    () => false,
  );
  if (!canStart && !isKept) throw new Trouble("this browser cannot keep the file", "Drop it on the first page.");
  // A link may have asked for this very file, at a tick.
  if (asked("file") !== file.name) history.pushState(null, "", linkTo({ file: file.name }));
  if (canStart) await watch(replay, { file: file.name });
  else location.reload();
}

async function keep(file: File): Promise<void> {
  await caches.delete(CACHE);
  await (await caches.open(CACHE)).put(cacheKey(file.name), new Response(file));
}

export async function watchDropped(name: string): Promise<void> {
  const kept = isSecureContext ? await caches.match(cacheKey(name)) : undefined;
  if (kept) return watch(open(name, new Uint8Array(await kept.arrayBuffer())), { file: name });
  showPanel("home");
  setText(
    "wanted",
    `This link is to a moment in the log ${name}, which this browser does not have. Drop that file here.`,
  );
  reveal("wanted");
}

export async function watchLinked(url: string): Promise<void> {
  const bytes = await download(url, (share) => showProgress("Fetching the log", share), { limit: MAX_LOG_BYTES }).catch(
    (error: unknown) => {
      throw new Trouble(
        `cannot fetch the log: ${describe(error)}`,
        "Check the link. Or download the log, and drop it on this page.",
      );
    },
  );
  return watch(open(url.split("/").at(-1) ?? url, bytes), { log: url });
}

async function watch(replay: Replay, source: { file: string } | { log: string }): Promise<void> {
  const tick = asked("tick");
  if (tick !== undefined && !/^\d{1,9}$/.test(tick))
    throw new Trouble(`“${tick}” in this link is no tick`, "Copy the whole link again.");
  await openWindow(replay, () => replay.open(canvas, tick === undefined ? undefined : Number(tick)));

  const button = element("link", HTMLButtonElement);
  button.onclick = () => {
    const link = linkTo({ ...source, tick: String(replay.tick) });
    history.replaceState(null, "", link);
    const told = (text: string) => () => (button.textContent = `The link to tick ${replay.tick} is ${text}`);
    Promise.resolve()
      .then(() => navigator.clipboard.writeText(link))
      .then(told("copied"), told("in the address bar"));
    setTimeout(() => (button.textContent = "Link to this tick"), 3000);
    canvas.focus();
  };
  reveal("link");
  addEventListener("intercut", ({ detail }) => {
    if (detail.event !== "verified") return;
    setText("status", detail.result === "ok" ? "Verified" : `This log is ${String(detail.result)}`);
    element("status", HTMLElement).title = `${String(detail.message)}.`;
  });
  const verify = (): void => {
    try {
      const share = replay.verify(SLICE_MS);
      if (share === undefined) return;
      if (share < 1) setText("status", `Verifying: ${Math.floor(100 * share)}%`);
      setTimeout(verify);
    } catch (error) {
      showTrouble(new Trouble(describe(error), FIND_A_LOG));
    }
  };
  verify();
}
