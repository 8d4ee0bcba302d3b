// `npm run bench` runs every part, and `npm run bench -- PART --flags` one. docs/benchmarks.md gives the methods.
type Part = (args: string[]) => Promise<void>;

const PARTS: Record<string, () => Promise<Part>> = {
  scoring: async () => (await import("./scoring/part.js")).measureScoring,
  reader: async () => (await import("./reader/part.js")).measureReader,
  game: async () => (await import("./game/part.js")).measureGame,
  gpu: async () => (await import("./gpu/part.js")).measureGpu,
  search: async () => (await import("./search/part.js")).measureSearch,
  "own-cost": async () => (await import("./search/own-cost.js")).measureOwnCost,
  choice: async () => (await import("./choice/part.js")).measureChoice,
  answers: async () => (await import("./answers/part.js")).measureAnswers,
  scope: async () => (await import("./scope/part.js")).measureScope,
  votes: async () => (await import("./votes/part.js")).measureVotes,
  "real-solver": async () => (await import("./real-solver/part.js")).measureRealSolver,
  relay: async () => (await import("./relay/part.js")).measureRelay,
  thinking: async () => (await import("./thinking/part.js")).measureThinking,
  soak: async () => (await import("./soak/part.js")).measureSoak,
};

const [wanted, ...args] = process.argv.slice(2);
const chosen = Object.entries(PARTS).filter(([name]) => wanted === undefined || name === wanted);
if (chosen.length === 0) {
  console.error(
    `There is no part "${wanted}". Name one of these before any flags: ${Object.keys(PARTS).join(", ")}.`,
  );
  process.exitCode = 1;
}
for (const [name, load] of chosen) {
  console.log(`\n# ${name}\n`);
  await (await load())(args);
}
