import { Command, Option } from "commander";
import { version } from "../core/version.js";
import type { CommandDefinition, CommandGroup } from "./command.js";
import { readConfigFile } from "./config-file.js";
import { type Flag, kebab, text } from "./flag.js";
import { resolveSettings } from "./settings.js";

type Entry = CommandDefinition | CommandGroup;

const configFlag = { config: text("file", "a YAML file of settings, named as the flags are") };

export function buildProgram(entries: readonly Entry[], signal: AbortSignal): Command {
  const program = new Command("stepwise")
    .description(
      "Scores each step of a solution with a process reward model, and searches with those scores.",
    )
    .version(version)
    .showHelpAfterError(
      "Put a text of several words in quotes, and -- before one that starts with a dash. See --help.",
    )
    .addHelpText("afterAll", "\nEach flag is also a variable: --solver-url is STEPWISE_SOLVER_URL.");
  const commands = entries.flatMap((entry) => ("commands" in entry ? entry.commands : [entry]));
  const known = new Set(commands.flatMap(({ flags }) => Object.keys(flags).map(kebab)));

  const add = (parent: Command, entry: Entry): void => {
    const subcommand = parent.command(entry.usage).description(entry.description);
    if ("commands" in entry) {
      for (const member of entry.commands) add(subcommand, member);
      return;
    }
    if (entry.notes)
      subcommand.summary(entry.description).description(`${entry.description}.\n\n${entry.notes}`);
    // Commander would keep only the last of a repeated flag.
    const commandLine: Record<string, string[]> = {};
    for (const [name, flag] of Object.entries<Flag<unknown>>({ ...entry.flags, ...configFlag })) {
      const note = (value: string): void => {
        commandLine[name] = [...(commandLine[name] ?? []), value];
      };
      subcommand
        .addOption(toOption(name, flag))
        .on(`option:${kebab(name)}`, (value) => note(value ?? "true"));
      if (typeof flag.fallback === "boolean")
        subcommand
          .option(`--no-${kebab(name)}`, "the opposite")
          .on(`option:no-${kebab(name)}`, () => note("false"));
    }
    subcommand.action(async () => {
      const sources = { commandLine, environment: process.env };
      const { config: path } = resolveSettings(configFlag, sources);
      const config = path === undefined ? undefined : { path, values: await readConfigFile(path, known) };
      await entry.run(
        resolveSettings(entry.flags, { ...sources, config }),
        subcommand.args,
        signal,
        Object.keys(commandLine),
      );
    });
  };
  for (const entry of entries) add(program, entry);
  return program;
}

function toOption(name: string, { help, placeholder, fallback, variadic }: Flag<unknown>): Option {
  const value = placeholder ? ` <${placeholder}${variadic ? "..." : ""}>` : "";
  return new Option(
    `--${kebab(name)}${value}`,
    fallback === undefined ? help : `${help} (default: ${fallback})`,
  );
}
