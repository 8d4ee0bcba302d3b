import fc from "fast-check";
import { expect, test } from "vitest";
import { checkSolution } from "../../src/checks/check-solution.js";

const r = String.raw;
const run = (property, numRuns = 150) => fc.assert(property, { seed: 11, numRuns });
const firstRefuted = (problem, steps) =>
  checkSolution(problem, steps).findIndex((checks) => checks.some(({ status }) => status === "refuted"));

const signed = (number) => (number < 0 ? `- ${-number}` : `+ ${number}`);
const nonzero = fc.integer({ min: -30, max: 30 }).filter((number) => number !== 0);
const factor = fc.integer({ min: 2, max: 12 });
const letter = fc.constantFrom("x", "n", "t", r`\alpha `, "y_1");
const layout = fc.constantFrom(
  (equation) => `Simplifying, we get $${equation}$.`,
  (equation) => r`\[ ${equation} \]`,
  (equation) => r`This gives \( ${equation} \).`,
  (equation) => r`$$\Rightarrow ${equation}$$`,
);

test("a linear equation is followed line by line, and a slip is found on its own line", () => {
  run(
    fc.property(
      factor,
      nonzero,
      nonzero,
      letter,
      layout,
      fc.integer({ min: 1, max: 3 }),
      nonzero,
      (a, b, root, x, write, line, error) => {
        const solution = (slip) =>
          [`${a}(${x} ${signed(b)})`, `${a}${x} ${signed(a * b)}`, `${a}${x}`, x].map((left, index) => {
            const right =
              [a * (root + b), a * (root + b), a * root, root][index] + (index === line ? slip : 0);
            return write(`${left} = ${right}`);
          });
        expect(firstRefuted("Solve it.", solution(0))).toBe(-1);
        expect(firstRefuted("Solve it.", solution(error))).toBe(line);
      },
    ),
  );
});

test("a quadratic's factors and roots are accepted only when they are its own", () => {
  run(
    fc.property(nonzero, nonzero, letter, layout, factor, (p, q, x, write, error) => {
      const quadratic = write(`${x}^2 ${signed(-p - q)}${x} ${signed(p * q)} = 0`);
      const factored = (other) => write(`(${x} ${signed(-p)})(${x} ${signed(-other)}) = 0`);
      expect(firstRefuted("?", [quadratic, factored(q), `So $${x} = ${p}$ or $${x} = ${q}$.`])).toBe(-1);
      expect(firstRefuted("?", [quadratic, `So $${x} = ${Math.max(p, q) + error}$.`])).toBe(1);
    }),
  );
});

test("an expansion is accepted only when it is right", () => {
  run(
    fc.property(factor, nonzero, nonzero, letter, nonzero, (a, b, c, x, error) => {
      const step = (slip) =>
        `Expanding, $(${a}${x} ${signed(b)})(${x} ${signed(c)}) = ${a}${x}^2 ${signed(a * c + b + slip)}${x} ${signed(b * c)}$.`;
      expect(checkSolution("?", [step(0)])[0]).toMatchObject([{ kind: "rewrite", status: "verified" }]);
      expect(firstRefuted("?", [step(error)])).toBe(0);
    }),
  );
});

test("a system's solution is accepted only when it is right", () => {
  run(
    fc.property(factor, factor, nonzero, nonzero, nonzero, (a, b, x, y, error) => {
      const problem = `Solve $${a}x + y = ${a * x + y}$ and $x - ${b}y = ${x - b * y}$.`;
      const step = (slip) => `Solving the system, we get $x = ${x + slip}$ and $y = ${y}$.`;
      expect(firstRefuted(problem, [step(0)])).toBe(-1);
      expect(checkSolution(problem, [step(error)])[0][0]).toMatchObject({
        status: "refuted",
        expected: `x = ${x}`,
      });
    }),
  );
});

test("any algebra is read without an error, and later steps never change earlier checks", () => {
  const { side } = fc.letrec((tie) => ({
    side: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("x", "x", "y", "0", "2", "0.5", "10^{400}", "f(2)", "f(x)", "(1, x)", "...", "i"),
      fc
        .tuple(tie("side"), fc.constantFrom("+", "-", "*", "/", "^", r`\pm`), tie("side"))
        .map((parts) => `(${parts.join(" ")})`),
      fc
        .tuple(fc.constantFrom(r`\sqrt`, r`\sin`, r`\ln`, r`\sum_{k=1}^{2000}`), tie("side"))
        .map(([name, inner]) => `${name}{${inner}}`),
    ),
  }));
  const statement = fc
    .tuple(
      fc.constantFrom("So ", "Expanding, ", "Substituting, ", "If ", ""),
      side,
      fc.constantFrom("=", "=", "<", "≈"),
      side,
    )
    .map(([lead, ...parts]) => `${lead}$${parts.join(" ")}$.`);
  run(
    fc.property(statement, fc.array(statement, { minLength: 2, maxLength: 5 }), (problem, steps) => {
      expect(checkSolution(problem, steps).slice(0, -1)).toEqual(checkSolution(problem, steps.slice(0, -1)));
    }),
  );
});

test("the work spent on algebra is bounded, and spent in order", () => {
  const steps = Array.from({ length: 600 }, (_, index) => r`So $\sqrt{x} + ${index} = ${index + 5}$.`);
  const checks = checkSolution("?", steps);
  expect([checks[1].length, checks[599].length]).toEqual([1, 0]);
});
