// Fetches a file, and tells how much of it has come.

/** A compressed answer does not say how long the file is, so give its `length` where that is known. */
export async function download(
  url: string,
  tell: (share: number | undefined) => void,
  { length, limit = Infinity }: { length?: number; limit?: number },
): Promise<Uint8Array<ArrayBuffer>> {
  const answer = await fetch(url);
  if (!answer.ok || !answer.body) throw new Error(`its server answers ${answer.status}`);
  const whole = length ?? Number(answer.headers.get("content-length"));
  let count = 0;
  const counted = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, stream) {
      count += piece.length;
      if (count > limit) throw new Error(`it is over the page's limit of ${limit >> 20} MiB`);
      tell(whole > 0 ? Math.min(count / whole, 1) : undefined);
      stream.enqueue(piece);
    },
  });
  return new Uint8Array(await new Response(answer.body.pipeThrough(counted)).arrayBuffer());
}
