import { homedir } from "node:os";
import { join } from "node:path";

/** Where downloaded models and the trainer's Python environment are kept. All of it can be made again. */
export function defaultCacheDir(): string {
  const { STEPWISE_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return STEPWISE_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "stepwise");
}
