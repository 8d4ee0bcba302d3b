import { Random } from "../core/random.js";

/** `size` of the items, in their own order. Under one seed a larger sample holds every smaller one. */
export function sample<T>(items: readonly T[], size: number | undefined, seed: number): T[] {
  const chosen = new Set(new Random(seed).shuffled([...items.keys()]).slice(0, size));
  return items.filter((_, index) => chosen.has(index));
}
