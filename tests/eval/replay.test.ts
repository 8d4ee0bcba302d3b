import { expect, test } from "vitest";
import { SolveRequest } from "../../src/core/solve-schema.js";
import { remembering } from "../../src/eval/replay/remembering.js";
import { replay } from "../../src/eval/replay/replay.js";
import { FakeVerifier } from "../support/fakes.js";

const request = (fields) =>
  SolveRequest.parse({ problem: "What is 3 + 4?", strategy: "best_of_k", ...fields });
const samples = [100, 300, 200].map((tokens) => ({ text: `By way ${tokens}, \\boxed{7}`, tokens }));

test("samples are written side by side, and scorings take turns", async () => {
  const slow = new FakeVerifier({ delay: () => 2 });
  const { result, wait, scored } = await replay(request({ k: 3 }), samples, slow, () => 150);
  expect([result.usage.solver_completion_tokens, wait, scored]).toEqual([600, 550, 3]);
});

test("a draw past the pool's end costs as much, and has no vote", async () => {
  const { result } = await replay(request({ k: 4 }), samples, new FakeVerifier());
  expect(result).toMatchObject({ votes: [{ count: 3 }], usage: { solver_completion_tokens: 700 } });
});

test("a cancelled sample costs what it had written", async () => {
  const text = `3 + 4 = 8.\n\n${"And so on.\n\n".repeat(8)}\\boxed{8}`;
  const pool = [{ text, tokens: text.length }, samples[0]];
  const { result } = await replay(
    request({ k: 2, cancel_refuted: true }),
    pool,
    new FakeVerifier({ checks: true }),
  );
  expect(result).toMatchObject({ lost: { refuted: 1 }, usage: { solver_completion_tokens: 100 + 4 * 12 } });
});

test("a text is verified once over many replays", async () => {
  const verifier = new FakeVerifier();
  const shared = remembering(verifier);
  for (const k of [2, 3]) await replay(request({ k }), samples, shared);
  expect(verifier.calls).toHaveLength(3);
});
