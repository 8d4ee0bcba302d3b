import type { WorkedProblem } from "./problems.js";

/** `slip`: a false sum, which repair can mend. `misreading`: a sum that the problem does not call for, or a lost one. */
export type Fault = "slip" | "slip and misreading" | "misreading";

/** What is wrong with a wrong solution. It is read with a pattern of its own, and not by the checks under test. */
export function faultOf(solution: string, reference: WorkedProblem): Fault {
  const [sums, wanted] = [sumsOf(solution), sumsOf(reference.solution)];
  const slipped = sums.some(({ value, stated }) => value !== stated);
  const followed =
    sums.length === wanted.length &&
    sums.every(
      ({ left, change }, at) =>
        change === wanted[at]?.change && left === (sums[at - 1]?.stated ?? wanted[0]?.left),
    );
  if (!slipped) return "misreading";
  return followed ? "slip" : "slip and misreading";
}

function sumsOf(solution: string): { left: number; change: string; value?: number; stated: number }[] {
  return [...solution.matchAll(/(-?\d+) ([-+*/]) (\d+) = (-?\d+)/g)].map(
    ([, a, operator = "", b, stated]) => {
      const [left, right] = [Number(a), Number(b)];
      const value = { "+": left + right, "-": left - right, "*": left * right, "/": left / right }[operator];
      return { left, change: operator + right, value, stated: Number(stated) };
    },
  );
}
