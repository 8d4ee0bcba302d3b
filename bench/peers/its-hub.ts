import { once } from "node:events";
import express from "express";
import { pinnedPackages } from "../../scripts/pinned-packages.js";
import { hasCode } from "../../src/core/errors.js";
import { packagePath } from "../../src/core/package-path.js";
import type { Verifier } from "../../src/core/verifier.js";
import { sameAnswer } from "../../src/math/answers/compare.js";
import { openPrm } from "../../src/prm/open.js";
import { ensurePython } from "../../src/python/environment.js";
import { beamWidth } from "../../src/search/levels.js";
import { readAnswer } from "../../src/search/reading.js";
import { listen } from "../../src/server/listen.js";
import { promptFor } from "../../src/solver/prompt.js";
import { Count } from "../flags.js";
import { END_OF_TEXT } from "../metered-solver/server.js";
import { PythonPeer } from "./python-peer.js";

const REQUIREMENTS = packagePath("bench/peers/its-hub-requirements.txt");

const TIE_BREAK = 1e-9;

/** A k that its-hub's beam search takes. */
export const Effort = Count.refine(
  (k) => k % beamWidth({ k }) === 0,
  "must be a multiple of the beam's width, k / 4",
);

export type Algorithm = "best_of_n" | "beam" | "particle" | "adaptive_vote";

/** What both sides are given, under the names of `/solve`. */
export interface Sampling {
  readonly problem: string;
  readonly k: number;
  readonly temperature: number;
  readonly max_steps: number;
  readonly max_sample_tokens: number;
}

interface Path {
  readonly solution: string;
  readonly partial: boolean;
}

interface Options {
  /** its-hub sends equal paths to be scored one by one. Unless this is set, we score them once for it. */
  readonly scoreRepeats?: boolean;
  /** The bundled PRM, by default. */
  readonly verifier?: Verifier;
}

export interface ItsHub {
  solve(algorithm: Algorithm, sampling: Sampling): Promise<{ answer: string | null; prmTokens: number }>;
  close(): Promise<void>;
}

/** its-hub, with our whole verifier as its reward model. */
export async function startItsHub(solverUrl: string, options: Options = {}): Promise<ItsHub> {
  const python = await ensurePython({ notify: console.error });
  const packages = await pinnedPackages(python, "its-hub", REQUIREMENTS);
  const { verifier = await openPrm({}) } = options;
  const { signal } = new AbortController();
  const searches = new Map<string, { prmTokens: number }>();

  const score = async (problem: string, path: Path): Promise<number> => {
    if (path.solution.trim() === "") return 0;
    try {
      const { score, steps, usage } = await verifier.verify({ problem, ...path }, signal);
      const search = searches.get(problem);
      if (search) search.prmTokens += usage.prm_tokens;
      // Under `min`, siblings share their weakest step's score. As in ours, the newest step breaks the tie.
      return path.partial ? score + TIE_BREAK * ((steps.at(-1)?.score ?? score) - score) : score;
    } catch (error) {
      if (hasCode(error, "invalid_request")) return 0;
      throw error;
    }
  };

  const app = express().use(express.json({ limit: "10mb" }));
  app.post("/scores", async ({ body }, response) => {
    const { problem, paths } = body as { problem: string; paths: Path[] };
    const known = new Map<string, Promise<number>>();
    const scores = paths.map((path) => {
      const scored = known.get(path.solution) ?? score(problem, path);
      if (!options.scoreRepeats) known.set(path.solution, scored);
      return scored;
    });
    response.json(await Promise.all(scores));
  });
  // Answers of equal value get one spelling, as its vote compares strings.
  const answersOf = new Map<string, string[]>();
  app.post("/answer", ({ body }, response) => {
    const { answer } = readAnswer(body.solution);
    const seen = [...(answersOf.get(body.problem) ?? []), ...(answer === null ? [] : [answer])];
    answersOf.set(body.problem, [...new Set(seen)]);
    response.json(answer && (seen.find((other) => sameAnswer(other, answer)) ?? answer));
  });
  const { server, url } = await listen(app, "127.0.0.1", 0);
  const peer = new PythonPeer<object, string>(python, packages, "its_hub_peer.py", [
    solverUrl,
    new URL(url).port,
    END_OF_TEXT,
  ]);

  return {
    async solve(algorithm, sampling) {
      const search = { prmTokens: 0 };
      searches.set(sampling.problem, search);
      const prompt = promptFor(sampling.problem);
      const solution = await peer.call({ ...sampling, algorithm, prompt, beam_width: beamWidth(sampling) });
      return { answer: readAnswer(solution).answer, ...search };
    },
    async close() {
      await peer.close();
      await once(server.close(), "close");
    },
  };
}
