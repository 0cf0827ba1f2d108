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

/** Each connection counts against a relay's cap for this address, so only two files are fetched at a time. */
const lanes: Promise<unknown>[] = [Promise.resolve(), Promise.resolve()];

function inTurn(url: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const fetching = (lanes.shift() ?? Promise.resolve()).then(() => bytesAt(url));
  lanes.push(fetching);
  return fetching;
}

/** Whoever wanted a file that cannot be had gives a notice. */
async function bytesAt(url: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
  try {
    const answer = await fetch(url);
    // Many servers answer with their front page for a file that they lack.
    const isThere = answer.ok && !answer.headers.get("content-type")?.startsWith("text/html");
    return isThere ? new Uint8Array(await answer.arrayBuffer()) : undefined;
  } catch {
    return undefined;
  }
}

/** A file, if it has come. The first call starts to fetch it. */
export function fetched(url: string | undefined): Uint8Array<ArrayBuffer> | undefined {
  if (url === undefined) return undefined;
  if (!files.has(url)) {
    files.set(url, undefined);
    const fetching: Promise<void> = inTurn(url).then((bytes) => {
      files.set(url, bytes);
      coming.delete(fetching);
    });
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
