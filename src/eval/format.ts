import type { Estimate } from "./bootstrap.js";

const NONE = "-";

export function percent(share: number): string {
  return Number.isFinite(share) ? (100 * share).toFixed(1) : NONE;
}

export function decimal(value: number): string {
  return Number.isFinite(value) ? value.toFixed(3) : NONE;
}

export function interval({ value, low, high }: Estimate, format = percent): string {
  return Number.isFinite(value + low) ? `${format(value)} [${format(low)}, ${format(high)}]` : format(value);
}

/** A difference, with its sign. */
export function gain(estimate: Estimate, format = percent): string {
  return interval(estimate, (value) =>
    Number.isFinite(value) ? `${value < 0 ? "-" : "+"}${format(Math.abs(value))}` : NONE,
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
