// The choice of language, and the files that go with it.

import type { Script } from "../generated/page/page.js";
import { fetchAll } from "./assets.js";
import { asked } from "./route.js";
import { element, showNotice, showProgress } from "./screen.js";
import { store, stored } from "./storage.js";

const tagOf = (language: string): string => language.replace(/@.*/, "").replaceAll("_", "-").toLowerCase();

function nameOf(language: string): string {
  try {
    return new Intl.DisplayNames([tagOf(language)], { type: "language" }).of(tagOf(language)) ?? language;
  } catch {
    return language || "As written";
  }
}

/** The link's, or else the last that was chosen, or else the browser's. */
function preferred(offered: string[]): string {
  const match = (wanted: string | undefined): string | undefined => {
    if (wanted === undefined) return undefined;
    const stem = (language: string): string | undefined => tagOf(language).split("-")[0];
    return offered.find((it) => tagOf(it) === tagOf(wanted)) ?? offered.find((it) => stem(it) === stem(wanted));
  };
  const linked = asked("lang");
  if (linked !== undefined && match(linked) === undefined) showNotice(`this map has no text in “${linked}”`);
  return (
    [linked, stored("language"), ...navigator.languages].map(match).find((it) => it !== undefined) ?? offered[0] ?? ""
  );
}

/** A relay waits two minutes for a player to load. */
const LONGEST_WAIT_MS = 60_000;

/** Fetches what a script needs in the player's language, and gives that language. Sounds that come late are still heard. */
export async function prepare(script: Script): Promise<string> {
  const language = preferred(script.languages);
  let isWaiting = true;
  const fetching = fetchAll(
    () => script.askForAssets(language),
    (share) => isWaiting && showProgress("Fetching the sounds, pictures and models", share),
  );
  const isLate = await Promise.race([fetching, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS, true))]);
  isWaiting = false;
  if (isLate) void fetching.then(() => element("language", HTMLSelectElement).dispatchEvent(new Event("change")));
  return language;
}

export function offerLanguages(script: Script, first: string, apply: (language: string) => void): void {
  const menu = element("language", HTMLSelectElement);
  menu.replaceChildren(...script.languages.map((language) => new Option(nameOf(language), language)));
  menu.value = first;
  menu.hidden = menu.length < 2;
  menu.onchange = async () => {
    store("language", menu.value);
    await fetchAll(
      () => script.askForAssets(menu.value),
      () => undefined,
    );
    apply(menu.value);
  };
  apply(first);
}
