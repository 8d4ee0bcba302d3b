import { fileURLToPath } from "node:url";

/** A file that ships with Stepwise. `src/` and `dist/` lie equally deep, so this holds from either. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}
