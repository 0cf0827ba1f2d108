// Cutscenes and lockstep for games in JavaScript. Await `init` before anything else.

import load from "../generated/package/package.js";

export { cueSamples, Ledger, Presenter, Scenes } from "../generated/package/package.js";
export { TurnStream } from "./stream.js";
export type * from "./types.js";

interface Node {
  process?: { getBuiltinModule(name: "node:fs"): { readFileSync(path: URL): BufferSource } };
}

/** Loads `intercut.wasm` from beside this file. Give it the address or the bytes, if your bundler puts that elsewhere. */
export async function init(
  module: string | URL | BufferSource = new URL("intercut.wasm", import.meta.url),
): Promise<void> {
  // Node's `fetch` reads no files.
  const isFile = module instanceof URL && module.protocol === "file:";
  const read = isFile ? (globalThis as Node).process?.getBuiltinModule("node:fs").readFileSync(module) : undefined;
  await load({ module_or_path: read ?? module });
}
