// One connection to a relay, by WebTransport or by a WebSocket.

export type Transport = "webtransport" | "websocket";

/** The first byte of each message. */
const STREAM = 0;
const DATAGRAM = 1;
const FINISH = 2;
/** The relay takes no longer WebSocket message after that byte. */
const MAX_PAYLOAD_BYTES = 16 << 10;
/** With this much waiting ahead of it, a datagram is better lost, since the next repeats it. */
const DATAGRAM_QUEUE_BYTES = 32 << 10;
const DATAGRAM_LIFE_MS = 200;
const DATAGRAMS_HELD = 128;

type Bytes = Uint8Array<ArrayBuffer>;

export interface Listener {
  message(kind: number, bytes: Uint8Array): void;
  closed(cause: string): void;
}

export interface Pipe {
  readonly transport: Transport;
  /** The relay says nothing until it is spoken to, so nothing is missed before this. */
  listen(listener: Listener): void;
  send(message: Bytes): void;
  close(): void;
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const ignore = (): undefined => undefined;

/** `certificate` is the SHA-256 digest of the one that the relay will show, in hex. `signal` gives up the attempt. */
export async function openWebTransport(url: URL, certificate: string, signal: AbortSignal): Promise<Pipe> {
  const value = Uint8Array.from(certificate.match(/../g) ?? [], (hex) => parseInt(hex, 16));
  const session = new WebTransport(url.href.replace(/^http:/, "https:"), {
    congestionControl: "low-latency",
    serverCertificateHashes: [{ algorithm: "sha-256", value }],
  });
  const close = (): void => {
    session.close();
  };
  session.closed.catch(ignore);
  signal.addEventListener("abort", close);
  await session.ready;
  const stream = await session.createBidirectionalStream();
  signal.removeEventListener("abort", close);

  // The standard has renamed several of these, and browsers differ in which names they have.
  const datagrams = session.datagrams as WebTransportDatagramDuplexStream & { createWritable?: () => WritableStream };
  // It otherwise holds one at a time, and so passes on only one between two frames.
  Object.assign(datagrams, { incomingHighWaterMark: DATAGRAMS_HELD, outgoingHighWaterMark: DATAGRAMS_HELD });
  Object.assign(datagrams, {
    incomingMaxBufferedDatagrams: DATAGRAMS_HELD,
    outgoingMaxBufferedDatagrams: DATAGRAMS_HELD,
  });
  datagrams.outgoingMaxAge = DATAGRAM_LIFE_MS;
  const datagramWriter = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  const streamWriter = stream.writable.getWriter();
  const read = async (source: ReadableStream<Uint8Array>, kind: number, listener: Listener): Promise<void> => {
    const reader = source.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) listener.message(kind, next.value);
  };
  return {
    transport: "webtransport",
    listen(listener) {
      read(datagrams.readable as ReadableStream<Uint8Array>, DATAGRAM, listener).catch(ignore);
      read(stream.readable as ReadableStream<Uint8Array>, STREAM, listener).then(
        () => listener.closed("the other side ended it"),
        (error: unknown) => listener.closed(describe(error)),
      );
    },
    send(message) {
      const writer = message[0] === DATAGRAM ? datagramWriter : streamWriter;
      if (writer === datagramWriter && (writer.desiredSize ?? 0) < -DATAGRAMS_HELD) return;
      // A failure shows on the reading half too.
      (message[0] === FINISH ? writer.close() : writer.write(message.subarray(1))).catch(ignore);
    },
    close,
  };
}

export async function openWebSocket(url: URL, signal: AbortSignal): Promise<Pipe> {
  const socket = new WebSocket(url.href.replace(/^http/, "ws"));
  const close = (): void => {
    socket.close();
  };
  socket.binaryType = "arraybuffer";
  signal.addEventListener("abort", close);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onclose = () => reject(new Error("its WebSocket does not open"));
  });
  signal.removeEventListener("abort", close);
  return {
    transport: "websocket",
    listen(listener) {
      socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
        const message = new Uint8Array(data);
        const kind = message[0] ?? FINISH;
        if (kind === FINISH) listener.closed("the other side ended it");
        else listener.message(kind, message.subarray(1));
      };
      socket.onclose = () => listener.closed("the WebSocket closed");
    },
    send(message) {
      if (message[0] === DATAGRAM && socket.bufferedAmount > DATAGRAM_QUEUE_BYTES) return;
      for (let start = 0; start === 0 || start < message.length - 1; start += MAX_PAYLOAD_BYTES) {
        // Each piece takes the byte before it for its kind.
        const piece = message.slice(start, start + 1 + MAX_PAYLOAD_BYTES);
        piece.set(message.subarray(0, 1));
        socket.send(piece);
      }
    },
    close,
  };
}
