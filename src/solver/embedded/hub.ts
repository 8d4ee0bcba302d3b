import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { HUB_URL, listFiles } from "@huggingface/hub";
import { heedingAbort } from "../../client/heeding-abort.js";

export interface HubOptions {
  readonly cacheDir: string;
  /** Gets notices and download progress, written for a person. */
  readonly notify: (message: string) => void;
  /** A mirror of huggingface.co. */
  readonly hubUrl?: string;
  /** For gated and private models. */
  readonly hubToken?: string;
}

const abandonedAfterMs = 3_600_000;
const progressIntervalMs = 5_000;
/** Smaller files arrive too quickly to be worth a notice. */
const quietBytes = 5e6;

/** A model repository on the Hugging Face hub, and the folder that keeps its files. */
export class HubRepo {
  readonly folder: string;
  readonly #name: string;
  readonly #revision: string;
  readonly #options: HubOptions;
  readonly #signal: AbortSignal;

  constructor(name: string, options: HubOptions, signal: AbortSignal, revision = "main") {
    this.folder = join(options.cacheDir, "solvers", name);
    this.#name = name;
    this.#revision = revision;
    this.#options = options;
    this.#signal = signal;
  }

  async listCached(): Promise<string[]> {
    const paths = await readdir(this.folder, { recursive: true }).catch(() => []);
    return paths.map((path) => path.replaceAll(sep, "/"));
  }

  async list(): Promise<string[]> {
    const files = listFiles({
      repo: this.#name,
      revision: this.#revision,
      recursive: true,
      hubUrl: this.#options.hubUrl,
      accessToken: this.#options.hubToken,
      fetch: (url, init) => heedingAbort(fetch)(url, { ...init, signal: this.#signal }),
    });
    const paths = [];
    for await (const { path } of files) paths.push(path);
    return paths;
  }

  /**
   * The hub library's downloads report no progress, log to stdout, and fail on mirrors that send no ETag.
   * node-llama-cpp's go on retrying one that breaks off, so the caller would not hear of it.
   */
  async download(path: string, folder = this.folder): Promise<void> {
    const target = join(folder, path);
    if (existsSync(target)) return;
    const { hubUrl = HUB_URL, hubToken } = this.#options;
    const response = await heedingAbort(fetch)(
      `${hubUrl}/${this.#name}/resolve/${this.#revision}/${encodeURI(path)}`,
      {
        // Uncompressed, the length that is announced is the file's, and fetch rejects a body that falls short.
        headers: { "accept-encoding": "identity", ...(hubToken && { authorization: `Bearer ${hubToken}` }) },
        signal: this.#signal,
      },
    );
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`the hub answered ${response.status} for ${path}`);
    }
    const size = Number(response.headers.get("content-length"));
    await writeAtomically(target, this.#withProgress(response.body, size, path));
  }

  async *#withProgress(
    body: AsyncIterable<Uint8Array>,
    size: number,
    path: string,
  ): AsyncGenerator<Uint8Array> {
    const megabytes = (bytes: number) => Math.round(bytes / 1e6);
    const total = size ? ` of ${megabytes(size)}` : "";
    let received = 0;
    let nextReport = 0;
    for await (const chunk of body) {
      received += chunk.length;
      if (Math.max(size, received) >= quietBytes && (Date.now() >= nextReport || received === size)) {
        this.#options.notify(`Downloading ${this.#name}/${path}: ${megabytes(received)}${total} MB`);
        nextReport = Date.now() + progressIntervalMs;
      }
      yield chunk;
    }
  }
}

/** The file appears whole or not at all, even if two processes write it at once. */
export async function writeAtomically(target: string, bytes: AsyncIterable<Uint8Array>): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  await removeAbandoned(dirname(target));
  const partial = `${target}.${randomUUID()}.partial`;
  try {
    await pipeline(bytes, createWriteStream(partial));
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}

/** A process that is killed leaves its partial file behind, and that can be gigabytes. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((name) => name.endsWith(".partial"))) {
    const file = await stat(join(folder, name)).catch(() => undefined);
    if (file && Date.now() - file.mtimeMs > abandonedAfterMs) await rm(join(folder, name), { force: true });
  }
}
