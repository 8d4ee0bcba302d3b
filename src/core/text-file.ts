import { readFile } from "node:fs/promises";
import { type ErrorCode, messageOf, StepwiseError } from "./errors.js";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file. Check the path",
  EISDIR: "it is a folder. Name a file",
  EACCES: "permission is denied. Check who may read it",
};

export async function readBytes(path: string, code: ErrorCode): Promise<Buffer> {
  try {
    return await readFile(path);
  } catch (cause) {
    const reason = REASONS[(cause as NodeJS.ErrnoException).code ?? ""] ?? messageOf(cause);
    throw new StepwiseError(code, `Cannot read ${path}: ${reason}.`, { cause });
  }
}

export async function readTextFile(path: string, code: ErrorCode): Promise<string> {
  return decodeText(await readBytes(path, code));
}

/** Text as editors and shells save it: UTF-8, UTF-16 with its byte order mark, or else Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Without `stream`, some Node releases read this encoding as Latin-1, and lose its quotes and dashes.
    return new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
}
