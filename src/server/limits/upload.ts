import type { IncomingMessage } from "node:http";
import { PassThrough, type Transform } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate } from "node:zlib";
import { messageOf, StepwiseError } from "../../core/errors.js";
import { LimitError, type Limits } from "../../core/limits.js";
import type { Holding } from "./held-bytes.js";

const DECODERS = new Map<string, () => Transform>([
  ["identity", () => new PassThrough()],
  ["gzip", createGunzip],
  ["deflate", createInflate],
  ["br", createBrotliDecompress],
]);

export interface Upload {
  readonly limits: Limits;
  readonly holding: Holding;
  readonly signal: AbortSignal;
}

/**
 * A request's body, decompressed. express's own reader would answer only once a refused upload had ended, and cannot
 * count bytes as they come.
 */
export async function readUpload(
  request: IncomingMessage,
  { limits, holding, signal }: Upload,
): Promise<Buffer> {
  signal.throwIfAborted();
  const requireSize = (bytes: number): void => {
    if (bytes <= limits.bodyBytes) return;
    const message = `The body is over the limit of ${limits.bodyBytes} bytes. Send less in each request.`;
    throw new LimitError("bodyBytes", message);
  };
  const declared = Number(request.headers["content-length"] ?? 0);
  requireSize(declared);
  holding.requireRoom(declared);

  const decoder = decoderFor(request);
  const stop = (): void => void decoder.destroy(signal.reason);
  signal.addEventListener("abort", stop);
  const timer = setTimeout(() => {
    const message = `The body did not arrive within ${limits.uploadSeconds} s. Send it faster, or send less.`;
    decoder.destroy(new LimitError("uploadSeconds", message));
  }, limits.uploadSeconds * 1000);
  // One buffer that doubles, as a body sent a byte at a time would make millions of small ones.
  let [body, size] = [Buffer.alloc(0), 0];
  try {
    for await (const piece of request.pipe(decoder) as AsyncIterable<Buffer>) {
      const grown = size + piece.length;
      requireSize(grown);
      holding.add(piece.length);
      if (grown > body.length)
        body = Buffer.concat([body], Math.min(limits.bodyBytes, Math.max(grown, 2 * size)));
      size += piece.copy(body, size);
    }
    return body.subarray(0, size);
  } catch (cause) {
    if (cause instanceof StepwiseError) throw cause;
    const message = `The body could not be read (${messageOf(cause)}). Check its Content-Encoding and length.`;
    throw new StepwiseError("invalid_request", message, { cause });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
    // Many clients read no reply until they have sent all, so the rest is let in and dropped.
    request.unpipe(decoder).resume();
  }
}

function decoderFor({ headers }: IncomingMessage): Transform {
  const decoder = DECODERS.get(headers["content-encoding"]?.toLowerCase() || "identity");
  if (decoder) return decoder();
  const message = `The body's Content-Encoding is not known. Use one of: ${[...DECODERS.keys()].join(", ")}.`;
  throw new StepwiseError("unsupported_media_type", message);
}
