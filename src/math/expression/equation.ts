import { compile, type Formula, minus, type Point, sizeOf } from "./compile.js";
import type { WorkBudget } from "./evaluate.js";
import { type Expression, variablesOf } from "./tree.js";
import type { Complex } from "./value.js";

export interface Equation {
  left: Expression;
  right: Expression;
  formulas: [left: Formula, right: Formula];
  unknowns: readonly string[];
  /** The relative error that its rounded numbers allow. Zero where it is exact. */
  slack: number;
}

export function equationOf(left: Expression, right: Expression, slack = 0): Equation {
  const unknowns = [...new Set([...variablesOf(left), ...variablesOf(right)])].sort();
  return { left, right, formulas: [compile(left), compile(right)], unknowns, slack };
}

/** The left side less the right. */
export function residualAt({ formulas }: Equation, point: Point, budget: WorkBudget): Complex | null {
  const left = formulas[0](point, budget);
  const right = left && formulas[1](point, budget);
  return left && right && minus(left, right);
}

/** The residual with one unknown moved along the real axis. The point is left as it was. */
export function residualNear(
  equation: Equation,
  point: Map<string, Complex>,
  name: string,
  distance: number,
  budget: WorkBudget,
): Complex | null {
  const value = point.get(name);
  if (!value) return null;
  point.set(name, { re: value.re + distance, im: value.im });
  const residual = residualAt(equation, point, budget);
  point.set(name, value);
  return residual;
}

// A repeated root is found to far fewer digits than a simple one.
const rootError = 1e-6;

/**
 * Whether the equation holds at the point, or would after moving it by a relative `slack`.
 * Null where a side has no value there.
 */
export function holdsAt(
  equation: Equation,
  point: Point,
  budget: WorkBudget,
  slack = equation.slack,
): boolean | null {
  const [left, right] = equation.formulas.map((formula) => formula(point, budget));
  if (!left || !right) return null;
  const residual = minus(left, right);
  let allowed = sizeOf(left) * Math.max(slack, 1e-10) + 1e-13;
  if (sizeOf(residual) <= allowed) return true;
  const movable = new Map(point);
  for (const [name, value] of point) {
    if (!equation.unknowns.includes(name)) continue;
    const moved = residualNear(
      equation,
      movable,
      name,
      sizeOf(value) * Math.max(slack, rootError) + 1e-9,
      budget,
    );
    if (moved) allowed += sizeOf(minus(moved, residual));
  }
  return sizeOf(residual) <= allowed;
}
