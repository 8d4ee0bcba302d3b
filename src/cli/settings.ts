import { StepwiseError } from "../core/errors.js";
import { type Flag, type Flags, kebab, type Settings } from "./flag.js";

export interface Sources {
  readonly commandLine: Readonly<Record<string, string | string[] | true | undefined>>;
  readonly environment: NodeJS.ProcessEnv;
  readonly config?: { readonly path: string; readonly values: ReadonlyMap<string, string[]> };
}

/** A flag wins over its variable, and the variable over the config file. */
export function resolveSettings<Fs extends Flags>(flags: Fs, sources: Sources): Settings<Fs> {
  const entries = Object.entries(flags).map(([name, flag]) => [name, resolve(name, flag, sources)]);
  return Object.fromEntries(entries) as Settings<Fs>;
}

function resolve(name: string, flag: Flag<unknown>, sources: Sources): unknown {
  const given = find(name, sources);
  if (!given) {
    if (flag.required) throw new StepwiseError("invalid_config", `--${kebab(name)} is needed: ${flag.help}.`);
    return flag.repeats ? [] : flag.fallback;
  }
  const values = given.texts.map((text) => flag.parse(text.trim()));
  // The value is not quoted, as it may be a key.
  if (values.includes(undefined) || (!flag.repeats && values.length > 1)) {
    throw new StepwiseError("invalid_config", `${given.origin} must be ${flag.expects}.`);
  }
  return flag.repeats ? values : values[0];
}

function find(name: string, sources: Sources): { texts: string[]; origin: string } | undefined {
  const key = kebab(name);
  const typed = sources.commandLine[name];
  if (typed !== undefined) return { texts: [typed].flat().map(String), origin: `--${key}` };

  const variable = `STEPWISE_${key.toUpperCase().replaceAll("-", "_")}`;
  const exported = sources.environment[variable];
  // Kubernetes sets STEPWISE_PORT=tcp://… in every pod beside a service named stepwise.
  if (exported && !exported.startsWith("tcp://")) return { texts: [exported], origin: variable };

  const texts = sources.config?.values.get(key);
  return texts && { texts, origin: `\`${key}\` in ${sources.config?.path}` };
}
