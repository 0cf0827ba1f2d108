// The sounds, pictures and models in the folder `assets` beside the page.

const FOLDER = new URL("assets/", document.baseURI);

/** A file that is missing or on its way has no bytes. */
const files = new Map<string, Uint8Array<ArrayBuffer> | undefined>();
const coming = new Set<Promise<void>>();

/** A name comes from the match's host, so one that leads out of the folder has no address. */
export function assetUrl(name: string): string | undefined {
  const { href } = new URL(`./${name.split("/").map(encodeURIComponent).join("/")}`, FOLDER);
  return href.startsWith(FOLDER.href) ? href : undefined;
}

/** A file, if it has come. The first call starts to fetch it. */
export function fetched(url: string | undefined): Uint8Array<ArrayBuffer> | undefined {
  if (url === undefined) return undefined;
  if (!files.has(url)) {
    files.set(url, undefined);
    const fetching = fetch(url)
      .then(async (answer) => {
        // Many servers answer with their front page for a file that they lack.
        const isThere = answer.ok && !answer.headers.get("content-type")?.startsWith("text/html");
        if (isThere) files.set(url, new Uint8Array(await answer.arrayBuffer()));
      })
      // Whoever wanted it gives a notice.
      .catch(() => undefined)
      .finally(() => coming.delete(fetching));
    coming.add(fetching);
  }
  return files.get(url);
}

/** Calls `ask` until it asks for nothing new, and tells the share of the files that have come. */
export async function fetchAll(ask: () => void, tell: (share: number) => void): Promise<void> {
  for (ask(); coming.size > 0; ask()) {
    while (coming.size > 0) {
      tell(1 - coming.size / files.size);
      await Promise.race(coming);
    }
  }
}
