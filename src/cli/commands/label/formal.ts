import { formalItems, formalKinds, labelFormally } from "../../../label/by-formal.js";
import { command } from "../../command.js";
import { choice, integer, repeated, withDefault } from "../../flag.js";
import { labelFlags } from "./flags.js";
import { label, withLlms } from "./harness.js";

export const formalCommand = command({
  usage: "formal",
  description: "Generate logic and word problems, and label their solutions' steps with Z3",
  flags: {
    count: withDefault(1000, integer("problems to generate", 1, 1_000_000)),
    kind: repeated(choice(formalKinds, "the kinds of problem, all by default")),
    stepsFrom: withDefault("generator", choice(["generator", "solver"], "who writes the solutions")),
    ...labelFlags,
  },
  run: (settings, _, signal) =>
    withLlms(settings, async (llms) => {
      const { count, kind, stepsFrom, seed } = settings;
      const kinds = formalKinds.filter((each) => kind.length === 0 || kind.includes(each));
      const sampling = stepsFrom === "solver" ? llms.sampling : undefined;
      const setup = {
        "the method": "formal",
        "--kind": kinds.join(" "),
        "--steps-from": stepsFrom,
        ...(sampling && (await llms.solverSetup(signal))),
      };
      const items = formalItems(count, kinds, seed);
      await label(
        { setup, items, label: (item, meter) => labelFormally(item, sampling, meter) },
        settings,
        signal,
      );
    }),
});
