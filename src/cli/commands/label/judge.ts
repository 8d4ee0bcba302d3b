import { labelByJudge } from "../../../label/by-judge.js";
import { command } from "../../command.js";
import { fileFlags, judgeFlags } from "./flags.js";
import { labelFile } from "./harness.js";

export const judgeCommand = command({
  usage: "judge <file>",
  description: "Have an LLM find each solution's first wrong step",
  flags: { ...judgeFlags, ...fileFlags },
  run: (settings, [file = ""], signal) =>
    labelFile(
      { file, rollsOut: false },
      settings,
      async (llms) => ({
        setup: { "the method": "judge", ...(await llms.judgeSetup(settings, signal)) },
        label: (solution, meter) => labelByJudge(solution, llms.judging(settings), meter),
      }),
      signal,
    ),
});
