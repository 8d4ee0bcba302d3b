import { mean, sigmoid, sum } from "./numbers.js";

const MOST_STEPS = 100;
const SETTLED = 1e-8;

export interface LogisticExample {
  readonly features: readonly number[];
  readonly label: boolean;
}

export interface Logistic {
  readonly bias: number;
  readonly weights: readonly number[];
}

export function predict({ bias, weights }: Logistic, features: readonly number[]): number {
  return sigmoid(bias + dot(weights, features));
}

/** Minimises the summed cross-entropy plus `penalty` / 2 times the squared weights, by Newton's method. */
export function fitLogistic(examples: readonly LogisticExample[], penalty: number): Logistic {
  // Centring keeps the bias from pulling against features that are never near zero.
  const centres = (examples[0]?.features ?? []).map((_, at) =>
    mean(examples.map((e) => e.features[at] ?? 0)),
  );
  const rows = examples.map(({ features }) => [1, ...features.map((x, at) => x - (centres[at] ?? 0))]);
  // The bias has a slight penalty of its own, which keeps it finite where the labels are all alike.
  const penalties = [1, ...centres.map(() => penalty)];
  let weights = penalties.map(() => 0);

  for (let step = 0; step < MOST_STEPS; step++) {
    // Each equation is a row of the Hessian, followed by that weight's gradient.
    const equations = penalties.map((own, i) =>
      Float64Array.of(...penalties.map((_, j) => (i === j ? own : 0)), own * (weights[i] ?? 0)),
    );
    for (const [index, row] of rows.entries()) {
      const chance = sigmoid(dot(weights, row));
      const terms = [...row.map((x) => x * chance * (1 - chance)), chance - Number(examples[index]?.label)];
      for (const [i, equation] of equations.entries()) addTo(equation, terms, row[i] ?? 0);
    }
    const change = solve(equations);
    const largest = Math.max(...change.map(Math.abs));
    // A full step can overshoot where the classes separate.
    weights = weights.map((weight, at) => weight - (change[at] ?? 0) / Math.max(1, largest));
    if (largest < SETTLED) break;
  }
  const [bias = 0, ...rest] = weights;
  return { bias: bias - dot(rest, centres), weights: rest };
}

/** Gauss-Jordan elimination, in place. A positive definite matrix needs no pivoting. */
function solve(equations: readonly Float64Array[]): number[] {
  for (const [at, pivot] of equations.entries())
    for (const other of equations)
      if (other !== pivot) addTo(other, pivot, -(other[at] ?? 0) / (pivot[at] ?? 1));
  return equations.map((equation, at) => (equation.at(-1) ?? 0) / (equation[at] ?? 1));
}

function addTo(total: Float64Array, terms: ArrayLike<number>, times: number): void {
  for (let at = 0; at < total.length; at++) total[at] = (total[at] ?? 0) + times * (terms[at] ?? 0);
}

function dot(a: readonly number[], b: readonly number[]): number {
  return sum(a.map((x, at) => x * (b[at] ?? 0)));
}
