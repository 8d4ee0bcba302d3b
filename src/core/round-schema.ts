import { z } from "zod";

const Player = z.object({ kl: z.number(), entropy: z.number(), clip_fraction: z.number() });

export const Round = z
  .object({
    round: z.int().min(0),
    seconds: z.number().describe("Spent in play so far."),
    fooled: z
      .number()
      .describe("The share of the generator's attempts that were wrong, and that the PRM passed."),
    wrong: z.number().describe("The share that the oracle found wrong."),
    abstained: z.number().describe("The share that the oracle could not judge."),
    sound_passed: z.number().describe("The share of correct steps that the PRM passed."),
    generator: Player.describe("Its KL to its reference, its entropy, and how often PPO clipped."),
    prm: Player.extend({ cross_entropy: z.number() }),
  })
  .describe("One turn of each player.");
export type Round = z.infer<typeof Round>;
