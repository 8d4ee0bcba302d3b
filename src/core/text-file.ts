import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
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
  return legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
}
