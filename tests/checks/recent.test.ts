import { expect, test } from "vitest";
import { checkOrRecall } from "../../src/checks/recent.js";

test("a solution is checked once, unless its conversation differs", () => {
  const check = (...context) => checkOrRecall("What is 4 * 5?", ["4 * 5 = 6"], context);
  expect(check()).toMatchObject([[{ status: "refuted" }]]);
  expect(check()).toBe(check());
  expect(check("Work modulo 7.").flat()).not.toContainEqual(expect.objectContaining({ status: "refuted" }));
});
