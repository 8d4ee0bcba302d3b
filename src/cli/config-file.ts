import { parse } from "yaml";
import { messageOf, StepwiseError } from "../core/errors.js";
import { readTextFile } from "../core/text-file.js";
import { excerpt } from "../core/validate.js";
import { kebab } from "./flag.js";

/** A YAML file's settings, by flag name. One file may serve every command. */
export async function readConfigFile(
  path: string,
  known: ReadonlySet<string>,
): Promise<Map<string, unknown>> {
  const config = parseYaml(await readTextFile(path, "invalid_config"), path) || {};
  const refusal = (fault: string): StepwiseError => new StepwiseError("invalid_config", `${path} ${fault}.`);
  if (!isMap(config)) throw refusal("must hold `name: value` lines");
  const settings = new Map<string, unknown>();
  for (const [key, value] of Object.entries(config)) {
    const name = kebab(key).replace(/^--/, "");
    if (!known.has(name))
      throw refusal(`has an unknown setting, \`${excerpt(key)}\`. Use the names of flags: see --help`);
    if (settings.has(name)) throw refusal(`has \`${name}\` twice. Keep one`);
    settings.set(name, value);
  }
  return settings;
}

export function isMap(value: unknown): value is Record<string, unknown> {
  return value instanceof Object && !Array.isArray(value);
}

/** YAML's ways to write no value. */
export function isBlank(value: unknown): boolean {
  return value === "" || value === "~" || value === "null";
}

export function parseYaml(text: string, origin: string): unknown {
  try {
    // Every value stays a text, as on the command line: a key such as 0123 must not become a number.
    return parse(text.replace(/\r\n?/g, "\n"), { schema: "failsafe", logLevel: "error" });
  } catch (cause) {
    // The rest of the message quotes the file, which may hold keys.
    const [reason] = messageOf(cause).split(/:?\n|(?<=alias\)):/);
    throw new StepwiseError(
      "invalid_config",
      `${origin} is not valid YAML: ${reason}. Write \`name: value\` lines.`,
    );
  }
}
