import { describe, expect, it } from "vitest";
import { findStepEnd } from "../../src/math/steps/boundary.js";

describe("findStepEnd", () => {
  it.each([
    ["a paragraph", "Add 2 and 3.\n\n"],
    ["CRLF", "Add 2 and 3.\r\n\r\n"],
    ["leading blank lines", "\n\n\nAdd 2 and 3.\n\n"],
    ["a heading and its body", "## Step 1: Add\n\n2 + 3 = 5\n\n"],
    ["a bold heading and its body", "**Step 1: Add**\n\n2 + 3 = 5\n\n"],
    ["a lead-in and its formula", "The total is:\n\n\\[\n3 + 4\n\n= 7\n\\]\n\n"],
    ["dollars", "$$\n3 + 4\n\n= 7\n$$\n\n"],
    ["code", "```python\nx = 1\n\nprint(x)\n```\n\n"],
    ["reasoning", "<think>\nHmm.\n\nWait.\n</think>\n\nAdd 2 and 3.\n\n"],
    ["a rule", "---\n\nAdd 2 and 3.\n\n"],
    ["a marked answer", "#### 18\n\n"],
  ])("ends after %s, and no sooner on a stream", (_, step) => {
    for (let length = 0; length < step.length; length++)
      expect(findStepEnd(step.slice(0, length), 0)).toBeNull();
    expect(findStepEnd(step, 0)).toBe(step.length);
    expect(findStepEnd(`${step}Next.\n\nMore.`, 0)).toBe(step.length);
  });

  it("needs content after `from`", () => {
    expect(findStepEnd("One.\n\n\n\n", 4)).toBeNull();
    expect(findStepEnd("One.\n\nTwo.\n\nThree.", 6)).toBe(12);
  });

  it("knows of a block opened before `from`", () => {
    expect(findStepEnd("<think>One.\n\nTwo.\n\n", 13)).toBeNull();
  });

  it("does not wait for ever on a formula that was never closed", () => {
    expect(findStepEnd("It costs $$5.\n\nSo the total is 6.", 0)).toBe(15);
  });
});
