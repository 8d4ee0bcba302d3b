import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { defaultCacheDir } from "../../core/cache-dir.js";
import type { EvidenceHead } from "../../prm/evidence-head.js";
import {
  type AnyManifest,
  hasNetwork,
  MANIFEST_FORMAT,
  outputsKey,
  prmId,
  readAnyManifest,
} from "../../prm/manifest.js";
import { openPrm, type PrmSource } from "../../prm/open.js";
import { RecipeSettings } from "../../prm/recipe.js";
import type { Scorer } from "../../prm/scorer.js";
import { saved } from "../../prm/scorers/saved.js";
import { type ByNameOptions, folderOf, hubNameOf } from "../../store/by-name.js";
import { copyNetwork, stampHead, stampManifest } from "../../store/model-folder.js";

/** What fitting decides. */
export interface Draft extends RecipeSettings {
  readonly name: string;
  readonly evidence: EvidenceHead;
  readonly training: Record<string, unknown>;
}

/** A PRM that stays as it is, while a head is fitted over it. */
export interface Base {
  readonly id: string;
  readonly settings: RecipeSettings;
  /** Whether `stepwise train` trained its layers, perhaps on the very data at hand. */
  readonly isFineTuned?: boolean;
  /** Keeps what it reads on disk. There is none for a head alone. */
  readonly scorer?: Scorer;
  /** A model that has a name is referred to by it, and a folder's network is copied. */
  write(out: string, draft: Draft): Promise<AnyManifest>;
}

/** `name` is one of `prms`, or whatever else `--prm` may be. Its scorer must be closed. */
export async function openBase(
  name: string,
  options: ByNameOptions & { readonly prms?: ReadonlyMap<string, PrmSource> },
  signal: AbortSignal,
): Promise<Base> {
  const { cacheDir = defaultCacheDir(), device, threads } = options;
  const source = options.prms?.get(name) ?? { folder: name };
  const over =
    (base: string, key: string, fitted_over?: unknown): Base["write"] =>
    (out, draft) =>
      stampHead(out, {
        ...draft,
        format: MANIFEST_FORMAT,
        base,
        evidence: { ...draft.evidence, fitted_on: key },
        training: { ...draft.training, fitted_over },
      });

  if ("kind" in source) {
    const { id, scorer, ...settings } = (await openPrm({ ...source, head: undefined }, { name })).recipe;
    const version = id.slice(name.length + 1);
    return {
      id,
      settings: RecipeSettings.parse(settings),
      scorer: scorer && saved(async () => scorer, version, cacheDir),
      write: over(id, version),
    };
  }

  const model = source.folder ?? "stepwise-small";
  const folder = await folderOf(model, options, signal);
  const manifest = await readAnyManifest(folder);
  const own = { id: prmId(manifest), settings: RecipeSettings.parse(manifest) };
  if (!hasNetwork(manifest))
    return { ...own, write: (out, draft) => stampHead(out, { ...draft, format: MANIFEST_FORMAT }) };

  const copy: Base["write"] = async (out, draft) => {
    if (out !== folder) {
      await copyNetwork(folder, out);
      await copyFile(join(folder, "tokenizer.json"), join(out, "tokenizer.json"));
    }
    return stampManifest(out, {
      ...manifest,
      ...draft,
      training: { ...manifest.training, ...draft.training },
    });
  };
  const [key, onHub] = [outputsKey(manifest), await hubNameOf(model)];
  const { dtype, game, data, imported } = manifest.training ?? {};
  const open = async (): Promise<Scorer> =>
    (await openPrm({ folder }, { device, threads })).recipe.scorer as Scorer;
  return {
    ...own,
    isFineTuned: data !== undefined,
    // A refresh may change the weights of any network but a reader's, and keeps the record of those that were published.
    scorer: saved(open, `${key}.${game && !manifest.template.question ? manifest.network : dtype}`, cacheDir),
    write: onHub ? over(onHub, key, imported) : copy,
  };
}
