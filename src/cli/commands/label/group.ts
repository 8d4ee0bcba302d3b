import type { CommandGroup } from "../../command.js";
import { consensusCommand } from "./consensus.js";
import { formalCommand } from "./formal.js";
import { judgeCommand } from "./judge.js";
import { rolloutCommand } from "./rollout.js";

export const labelCommands: CommandGroup = {
  usage: "label",
  description: "Label the steps of solutions, as TRL's stepwise rows: by Z3, by rollouts, or by an LLM",
  commands: [formalCommand, rolloutCommand, judgeCommand, consensusCommand],
};
