import { expect, test } from "vitest";
import { readChains } from "../../src/checks/reading/chains.js";
import { variablesOf } from "../../src/math/expression/tree.js";

const r = String.raw;
const sideText = (side) => side?.text ?? "_";
const shown = (chain) =>
  [sideText(chain[0].left), ...chain.map(({ relation, right }) => `${relation} ${sideText(right)}`)].join(
    " ",
  );

test.each([
  [r`Since $0 < 2x + 1 \le 7$, we have $x \neq 4$.`, ["0 < 2x + 1 ≤ 7", "x ≠ 4"]],
  ["Total cost = 3 + 4 = 7 and then 7 * 2 = 14", ["_ = 3 + 4 = 7", "7 * 2 = 14"]],
  [r`\[ 2x = 6 \implies x = 3 \]`, ["2x = 6", "x = 3"]],
  [r`\begin{align} y &= 2x \\ &\geq 4 \\ -z &= 1 \end{align}`, ["y = 2x ≥ 4", "-z = 1"]],
  ["$5 + $3 = $8, and $a = 2$", ["$5 + $3 = $8", "a = 2"]],
  ["y = 5 (as x = 2)", ["y = 5", "x = 2"]],
  ["No relation is here, only 3 + 4.", []],
])("%s", (text, chains) => {
  expect(readChains(text).map(shown)).toEqual(chains);
});

test("sides keep their variables and units", () => {
  const [[{ left, right }]] = readChains(r`\( 2 v_{\text{car}} + t = 90 \text{ km} \)`);
  expect(variablesOf(left.expression)).toEqual(["t", "v_car"]);
  expect(right.units).toEqual(["km"]);
});
