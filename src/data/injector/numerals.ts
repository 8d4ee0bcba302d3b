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

/** The other numbers that a slip could give. */
export function nearMisses(value: number): number[] {
  const digits = String(Math.round(value)).length;
  const units = [1, 2].map((leading) => 10 ** Math.max(0, digits - leading));
  const misses = units.flatMap((unit) => [1, -1, 2, -2, 3].map((count) => value + count * unit));
  const scaled = [value * 2, value / 2].filter(Number.isInteger);
  return [...misses, ...scaled].filter((miss) => miss > 0 && miss !== value);
}
