import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where model versions, feedback and runs are kept. Unlike the cache, none of it can be made again. */
export function dataDirOf({ dataDir }: { readonly dataDir?: string }): string {
  return resolve(
    dataDir ?? join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "stepwise"),
  );
}
