// What the link's fragment asks for. A browser sends that to no server, so a key may stand there.

export type Key = "join" | "spare" | "play" | "log" | "file" | "tick" | "lang" | "transport";

export function asked(key: Key): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get(key) ?? undefined;
}

export function linkTo(parts: Partial<Record<Key, string>>): string {
  // These are safe in a fragment, and keep a link readable.
  const fragment = new URLSearchParams(parts).toString().replaceAll("%2F", "/").replaceAll("%3A", ":");
  return new URL(`#${fragment}`, location.href).href;
}
