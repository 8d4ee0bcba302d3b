import { labelByRollout } from "../../../label/by-rollout.js";
import { command } from "../../command.js";
import { fileFlags, rolloutFlags } from "./flags.js";
import { labelFile } from "./harness.js";

export const rolloutCommand = command({
  usage: "rollout <file>",
  description: "Label each step by whether the solver can still reach the known answer from it",
  flags: { ...rolloutFlags, ...fileFlags },
  run: ({ rollouts, ...settings }, [file = ""], signal) =>
    labelFile(
      { file, rollsOut: true },
      settings,
      async ({ sampling }) => ({
        setup: { "the method": "rollout", "--rollouts": rollouts },
        label: (solution, meter) => labelByRollout(solution, { ...sampling, rollouts }, meter),
      }),
      signal,
    ),
});
