import type { PrmRegistry } from "../prm/registry.js";
import { VersionedPrm } from "../store/versions/versioned-prm.js";
import { notify } from "./terminal.js";

/** From now on, each PRM takes up the version that any process on its data folder makes live. */
export async function followVersions(prms: PrmRegistry): Promise<void> {
  for (const prm of prms.all) if (prm instanceof VersionedPrm) await follow(prm);
}

async function follow(prm: VersionedPrm): Promise<void> {
  for (const folder of await prm.store.otherHistories().catch(() => [])) {
    notify(
      `The versions in ${folder} come from another ${prm.store.name}. To serve one, give its folder as --prm.`,
    );
  }
  for (const { version, error } of (await prm.store.list().catch(() => undefined))?.unreadable ?? [])
    notify(`${prm.name}@${version} cannot be served. ${error.message}`);
  prm.follow();
}
