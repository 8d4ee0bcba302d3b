import { onTestFinished } from "vitest";
import { type ExtendOptions, type Path, rootPath, type Solver } from "../../src/core/solver.js";
import { OpenAiSolver, type OpenAiSolverOptions } from "../../src/solver/openai/openai-solver.js";
import { type Script, startScriptedLlm } from "../support/scripted-llm.js";

export const steps = [
  "Each of the 3 boxes holds 12 pens.\n\n",
  "The total is:\n\n\\[\n3 \\cdot 12\n\n= 36\n\\]\n\n\n",
  "  Selling 5 leaves 36 - 5 = 31.\n\n",
  "The answer is \\boxed{31}.",
];
export const solution = steps.join("");
export const root = rootPath("3 boxes hold 12 pens each. 5 are sold. How many are left?");
export const afterFirstStep: Path = { ...root, text: steps[0], tokens: 9 };

/** Calls a solver with defaults, and adds up what it reports. */
export function drive(solver: Solver, defaults: Partial<ExtendOptions> = {}) {
  const usage = { calls: 0, promptTokens: 0, completionTokens: 0 };
  const onUsage: ExtendOptions["onUsage"] = (spent) => {
    for (const key of ["calls", "promptTokens", "completionTokens"] as const) usage[key] += spent[key];
  };
  const start = (path: Path, options: Partial<ExtendOptions> = {}, signal = new AbortController().signal) =>
    solver.extend(
      path,
      { n: 1, until: "end", maxTokens: 500, temperature: 0, onUsage, ...defaults, ...options },
      signal,
    );
  const one = (...args: Parameters<typeof start>) => start(...args)[0];
  async function stepByStep(from: Path) {
    const paths = [await one(from, { until: "step" })];
    for (let last = paths[0]; last.state === "open" && paths.length < 20; paths.push(last)) {
      last = await one(last, { until: "step" });
    }
    return paths;
  }
  return { usage, start, one, stepByStep };
}

/** A solver on a scripted server that lasts for the test. */
export async function scripted(script: Partial<Script> = {}, options: Partial<OpenAiSolverOptions> = {}) {
  const llm = await startScriptedLlm({ solution, ...script });
  onTestFinished(llm.close);
  const solver = new OpenAiSolver({ url: llm.url, dialect: "auto", ...options });
  const bodies = () => llm.requests.filter(({ path }) => path.includes("/chat/")).map(({ body }) => body);
  return { llm, solver, bodies, ...drive(solver) };
}
