import { labelByConsensus } from "../../../label/by-consensus.js";
import { command } from "../../command.js";
import { fileFlags, judgeFlags, rolloutFlags } from "./flags.js";
import { labelFile } from "./harness.js";

export const consensusCommand = command({
  usage: "consensus <file>",
  description: "Keep the solutions on whose first error a judge and rollouts agree",
  flags: { ...rolloutFlags, ...judgeFlags, ...fileFlags },
  run: ({ rollouts, ...settings }, [file = ""], signal) =>
    labelFile(
      { file, rollsOut: true },
      settings,
      async (llms) => {
        const options = { judging: llms.judging(settings), rolling: { ...llms.sampling, rollouts } };
        return {
          setup: {
            "the method": "consensus",
            "--rollouts": rollouts,
            ...(await llms.judgeSetup(settings, signal)),
          },
          label: (solution, meter) => labelByConsensus(solution, options, meter),
        };
      },
      signal,
    ),
});
