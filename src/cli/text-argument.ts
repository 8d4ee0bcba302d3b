import { statSync } from "node:fs";
import { addAbortSignal } from "node:stream";
import { buffer } from "node:stream/consumers";
import { decodeText, readTextFile } from "../core/text-file.js";

/** A mistyped file name must be an error, not a solution of one step. */
const FILE_NAME = /^\S+\.(txt|md|tex|jsonl?)$|^(\.{0,2}|~)\/\S*$/i;

/** An argument that is the text itself, a file that holds it, or `-` for standard input. */
export async function readTextArgument(argument: string, signal: AbortSignal): Promise<string> {
  if (argument === "-") return decodeText(await buffer(addAbortSignal(signal, process.stdin)));
  return FILE_NAME.test(argument) || isFile(argument) ? readTextFile(argument, "invalid_data") : argument;
}

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}
