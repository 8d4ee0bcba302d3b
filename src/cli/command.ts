import type { Flags, Settings } from "./flag.js";

export interface CommandDefinition<Fs extends Flags = Flags> {
  /** With its arguments, as commander writes them: `verify <problem> [solution]`. */
  readonly usage: string;
  readonly description: string;
  /** For the command's own --help alone: the formats that it reads and writes. */
  readonly notes?: string;
  readonly flags: Fs;
  /** `signal` aborts on Ctrl-C or SIGTERM. `typed` names the settings that were given as flags. */
  run(
    settings: Settings<Fs>,
    args: readonly string[],
    signal: AbortSignal,
    typed: readonly string[],
  ): Promise<void>;
}

/** Commands under one word, as `eval steps` and `eval pool` are. */
export interface CommandGroup {
  readonly usage: string;
  readonly description: string;
  readonly commands: readonly CommandDefinition[];
}

export function command<Fs extends Flags>(definition: CommandDefinition<Fs>): CommandDefinition {
  return definition as unknown as CommandDefinition;
}
