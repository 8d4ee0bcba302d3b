import { messageOf, StepwiseError } from "../../core/errors.js";
import { type OpenOptions, openPrm } from "../../prm/open.js";
import type { Lease } from "../../prm/registry.js";
import type { StepVerifier } from "../../prm/step-verifier.js";
import type { VersionStore } from "./store.js";

/** The live version and three more. Each has a process and a prefix cache of its own. */
const MOST_LOADED = 4;
/** A version that was asked for by name is likely to be asked for again. */
const LINGER_MS = 60_000;
const TRIAL = { problem: "What is 2 + 3?", steps: ["2 + 3 = 5."] };

export interface VersionLease extends Lease {
  readonly version: string;
  readonly verifier: StepVerifier;
}

interface Slot {
  readonly loaded: Promise<{ verifier: StepVerifier; unhold?: () => Promise<void> }>;
  users: number;
  lingers?: boolean;
  timer?: NodeJS.Timeout;
}

/** Loads a version for its first user, and closes it after its last. */
export class LoadedVersions {
  readonly #store: VersionStore;
  readonly #options: OpenOptions;
  /** The least recently used comes first. */
  readonly #slots = new Map<string, Slot>();
  readonly #closing = new Set<Promise<unknown>>();

  constructor(store: VersionStore, options: OpenOptions) {
    this.#store = store;
    this.#options = options;
  }

  /** It counts its user before it first waits. Only a `pinned` lease is refused for lack of room. */
  async lease(version: string, { pinned = false } = {}): Promise<VersionLease> {
    if (!this.#slots.has(version)) this.#makeRoom(pinned);
    const slot = this.#slots.get(version) ?? { loaded: this.#load(version), users: 0 };
    this.#slots.delete(version);
    this.#slots.set(version, slot);
    slot.users++;
    slot.lingers ||= pinned;
    clearTimeout(slot.timer);

    const { verifier } = await slot.loaded.catch((error) => {
      this.#unload(version, slot);
      throw error;
    });
    const release = (): void => {
      if (--slot.users > 0) return;
      if (slot.lingers) slot.timer = setTimeout(() => this.#unload(version, slot), LINGER_MS).unref();
      else this.#unload(version, slot);
    };
    return { version, verifier, release };
  }

  async close(): Promise<void> {
    for (const [version, slot] of this.#slots) this.#unload(version, slot);
    await Promise.all(this.#closing);
  }

  #makeRoom(pinned: boolean): void {
    if (this.#slots.size < MOST_LOADED) return;
    const idle = [...this.#slots].find(([, { users }]) => users === 0);
    if (idle) this.#unload(...idle);
    else if (pinned) {
      const message = `${MOST_LOADED} versions of ${this.#store.name} are in use, and no more can be loaded. Try again, with fewer at once.`;
      throw new StepwiseError("overloaded", message, { param: "prm" });
    }
  }

  async #load(version: string): Slot["loaded"] {
    const store = this.#store;
    const unhold = version === store.root ? undefined : await store.marks.hold(version);
    let verifier: StepVerifier | undefined;
    try {
      await store.check(version);
      verifier = await openPrm({ folder: store.folderOf(version) }, this.#options);
      if (version !== store.root) await tryOut(verifier);
      if (verifier.id.endsWith(`@${version}`)) return { verifier, unhold };
      throw new StepwiseError("invalid_model", "Its folder now holds another model. Restart the server.");
    } catch (cause) {
      await Promise.all([verifier?.close(), unhold?.()]);
      const message = `${store.name}@${version} cannot be loaded. ${messageOf(cause)}`;
      throw new StepwiseError("prm_unavailable", message, { cause });
    }
  }

  #unload(version: string, slot: Slot): void {
    if (this.#slots.get(version) !== slot) return;
    this.#slots.delete(version);
    clearTimeout(slot.timer);
    const closed: Promise<unknown> = slot.loaded
      .then(({ verifier, unhold }) => Promise.all([verifier.close(), unhold?.()]))
      .catch(() => {})
      .finally(() => this.#closing.delete(closed));
    this.#closing.add(closed);
  }
}

async function tryOut(verifier: StepVerifier): Promise<void> {
  const { score } = await verifier.verify(TRIAL, new AbortController().signal);
  if (!Number.isFinite(score)) throw new StepwiseError("invalid_model", "Its scores are not numbers.");
}
