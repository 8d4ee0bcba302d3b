import { defaultCacheDir } from "../../src/core/cache-dir.js";

/** Shared with the product, so that a model is downloaded and converted once for both. */
export const cacheDir = defaultCacheDir();
