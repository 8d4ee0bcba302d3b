import { Random } from "../../core/random.js";
import { minus, type Point, sizeOf, times } from "./compile.js";
import { type Equation, holdsAt, residualAt, residualNear } from "./equation.js";
import type { WorkBudget } from "./evaluate.js";
import type { Complex } from "./value.js";

type Vector = readonly Complex[];

const maxIterations = 40;
const zero: Complex = { re: 0, im: 0 };

/** Starting points, in order: real ones of either sign and several sizes, and complex ones. */
const starts: Complex[] = [
  { re: 2, im: 0 },
  { re: -3, im: 0 },
  { re: 300, im: 0 },
  { re: 0.6, im: 0.9 },
  ...[20, 0.3, -0.3, -200].map((re) => ({ re, im: 0 })),
  { re: -0.7, im: -1.1 },
];

/**
 * Solutions of the equations, by Newton's method from fixed starting points. Some may be missed, or repeat.
 * Unknowns that the equations leave free, and those in `others`, get values with nothing special about them.
 */
export function* solutionsOf(
  equations: readonly Equation[],
  others: readonly string[],
  budget: WorkBudget,
  tries = starts.length,
): Generator<Point> {
  const unknowns = [...new Set(equations.flatMap((equation) => equation.unknowns))];
  const random = new Random(1);
  for (const start of starts.slice(0, tries)) {
    const near = (): Complex => times(start, { re: random.int(5_000, 15_000) / 10_007, im: 0 });
    const point = new Map([...unknowns, ...others].map((name) => [name, near()]));
    if (
      converge(equations, unknowns, point, budget) &&
      equations.every((equation) => holdsAt(equation, point, budget, 0))
    )
      yield point;
  }
}

/** Moves the point towards a solution. False where it gets lost. */
function converge(
  equations: readonly Equation[],
  unknowns: string[],
  point: Map<string, Complex>,
  budget: WorkBudget,
): boolean {
  for (let iteration = 0, settled = false; iteration < maxIterations && !settled; iteration++) {
    const step = shortestStep(equations, unknowns, point, budget);
    if (!step) return false;
    settled = true;
    for (const [index, name] of unknowns.entries()) {
      const move = step[index] ?? zero;
      const value = minus(point.get(name) ?? zero, move);
      // Every function that flattens out seems to have a root far enough away.
      if (!(sizeOf(value) < 1e12)) return false;
      point.set(name, value);
      settled &&= sizeOf(move) <= 1e-10 * sizeOf(value) + 1e-13;
    }
  }
  return true;
}

/** The least move that zeroes every linearised residual, by Gram-Schmidt on the gradients. */
function shortestStep(
  equations: readonly Equation[],
  unknowns: string[],
  point: Map<string, Complex>,
  budget: WorkBudget,
): Vector | null {
  let step: Vector = unknowns.map(() => zero);
  const directions: Vector[] = [];
  for (const equation of equations) {
    const residual = residualAt(equation, point, budget);
    if (!residual) return null;
    // Conjugated, so that a move changes the residual by its inner product with this.
    const gradient: Complex[] = [];
    for (const name of unknowns) {
      const distance = 1e-7 * sizeOf(point.get(name) ?? zero) + 1e-8;
      const moved = equation.unknowns.includes(name)
        ? residualNear(equation, point, name, distance, budget)
        : residual;
      if (!moved) return null;
      gradient.push({ re: (moved.re - residual.re) / distance, im: (residual.im - moved.im) / distance });
    }
    budget.remaining -= 1 + (directions.length * unknowns.length) / 4;
    const direction = directions.reduce(
      (rest, unit) => lessMultiple(rest, inner(unit, rest), unit),
      gradient,
    );
    const length = Math.sqrt(inner(direction, direction).re);
    // The equation says nothing that earlier ones did not.
    if (!(length > 1e-5 * Math.sqrt(inner(gradient, gradient).re))) continue;
    const scale = { re: 1 / length, im: 0 };
    const unit = direction.map((part) => times(part, scale));
    step = lessMultiple(step, times(minus(inner(gradient, step), residual), scale), unit);
    directions.push(unit);
  }
  return step;
}

function inner(a: Vector, b: Vector): Complex {
  const total = { re: 0, im: 0 };
  a.forEach((x, index) => {
    const y = b[index] ?? zero;
    total.re += x.re * y.re + x.im * y.im;
    total.im += x.re * y.im - x.im * y.re;
  });
  return total;
}

function lessMultiple(vector: Vector, factor: Complex, other: Vector): Vector {
  return other.map((part, index) => minus(vector[index] ?? zero, times(factor, part)));
}
