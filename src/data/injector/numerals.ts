import type { Random } from "../../core/random.js";

export const NUMERAL = /(?<![\d.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+/g;

export function numeralValue(numeral: string): number {
  return Number(numeral.replaceAll(",", ""));
}

export function numbersIn(text: string): number[] {
  return (text.match(NUMERAL) ?? []).map(numeralValue);
}

export function written(value: number): string {
  return String(Number(value.toFixed(Math.abs(value) < 1 ? 4 : 2)));
}

export function replaceNumbers(text: string, changes: ReadonlyMap<number, number>): string {
  return text.replace(NUMERAL, (numeral) => {
    const changed = changes.get(numeralValue(numeral));
    return changed === undefined ? numeral : written(changed);
  });
}

/** A different number that a slip could give. */
export function nearMiss(value: number, random: Random): number {
  const unit = 10 ** Math.max(0, String(Math.round(value)).length - random.int(1, 2));
  const misses = [1, -1, 2, -2, 3].map((count) => value + count * unit);
  const scaled = [value * 2, value / 2].filter(Number.isInteger);
  return random.pick([...misses, ...scaled].filter((miss) => miss > 0 && miss !== value));
}
