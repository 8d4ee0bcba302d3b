import type { CommandGroup } from "../../command.js";
import { poolCommand } from "./pool.js";
import { solveCommand } from "./solve.js";
import { stepsCommand } from "./steps.js";

export const evalCommands: CommandGroup = {
  usage: "eval",
  description: "Measure a PRM: on labelled steps, on sampled solutions, or in a live search",
  commands: [stepsCommand, poolCommand, solveCommand],
};
