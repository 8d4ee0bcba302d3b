import { measure, type Statistic } from "../statistic.js";

const GRID = 200;

export interface Point {
  readonly threshold: number;
  readonly value: number;
}

export function sweep(metric: (threshold: number) => Statistic): Point[] {
  return Array.from({ length: GRID - 1 }, (_, index) => {
    const threshold = (index + 1) / GRID;
    return { threshold, value: measure(metric(threshold)) };
  });
}

/** Of thresholds that tie, the middle one, which has room on both sides. */
export function bestThreshold(curve: readonly Point[]): number {
  const top = Math.max(...curve.map(({ value }) => value).filter(Number.isFinite));
  const tied = curve.filter(({ value }) => value === top);
  return tied[Math.floor(tied.length / 2)]?.threshold ?? 0.5;
}
