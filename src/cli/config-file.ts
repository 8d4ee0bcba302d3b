import { parse } from "yaml";
import { z } from "zod";
import { messageOf, StepwiseError } from "../core/errors.js";
import { readTextFile } from "../core/text-file.js";
import { excerpt, validate } from "../core/validate.js";
import { kebab } from "./flag.js";

const Config = z.record(z.string(), z.union([z.string(), z.array(z.string())]));
/** Their flags take the same map as a text. */
const MAPS = ["prms", "solvers"];

/** The texts of a YAML file's settings, by flag name. One file may serve every command. */
export async function readConfigFile(
  path: string,
  known: ReadonlySet<string>,
): Promise<Map<string, string[]>> {
  const yaml = parseYaml(await readTextFile(path, "invalid_config"), path) || {};
  for (const name of MAPS) {
    const map = Object(yaml)[name];
    if (map instanceof Object) Object.assign(yaml, { [name]: JSON.stringify(map) });
  }
  const config = validate(Config, yaml, { code: "invalid_config", subject: path });
  const settings = new Map<string, string[]>();
  for (const [key, value] of Object.entries(config)) {
    const name = kebab(key).replace(/^--/, "");
    if (!known.has(name)) {
      const message = `${path} has an unknown setting, \`${excerpt(key)}\`. Use the names of flags: see --help.`;
      throw new StepwiseError("invalid_config", message);
    }
    const texts = [value].flat().filter((text) => !/^(|~|null)$/.test(text));
    if (texts.length > 0) settings.set(name, texts);
  }
  return settings;
}

export function parseYaml(text: string, origin: string): unknown {
  try {
    // Every value stays a text, as on the command line: a key such as 0123 must not become a number.
    return parse(text.replace(/\r\n?/g, "\n"), { schema: "failsafe", logLevel: "error" });
  } catch (cause) {
    // The rest of the message quotes the file, which may hold keys.
    const [reason] = messageOf(cause).split(/:?\n/);
    throw new StepwiseError(
      "invalid_config",
      `${origin} is not valid YAML: ${reason}. Write \`name: value\` lines.`,
    );
  }
}
