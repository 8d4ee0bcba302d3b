import { StepwiseError } from "../core/errors.js";
import { isBlank } from "./config-file.js";
import { type Flag, type Flags, kebab, type Settings, toggle } from "./flag.js";

export interface Sources {
  /** Every value that was typed, by its flag's name. */
  readonly commandLine: Readonly<Record<string, readonly string[]>>;
  readonly environment: NodeJS.ProcessEnv;
  readonly config?: { readonly path: string; readonly values: ReadonlyMap<string, unknown> };
}

/** A setting that is named with no value has no `values`. */
interface Mention {
  readonly values: readonly unknown[];
  readonly origin: string;
}

/** A flag wins over its variable, and the variable over the config file. */
export function resolveSettings<Fs extends Flags>(flags: Fs, sources: Sources): Settings<Fs> {
  const entries = Object.entries(flags).map(([name, flag]) => [name, resolve(name, flag, sources)]);
  return Object.fromEntries(entries) as Settings<Fs>;
}

function resolve(name: string, flag: Flag<unknown>, sources: Sources): unknown {
  const given = mentions(name, sources).find(({ values }) => flag.secret || values.length > 0);
  if (!given) {
    if (flag.required) throw new StepwiseError("invalid_config", `--${kebab(name)} is needed: ${flag.help}.`);
    return flag.repeats ? [flag.fallback ?? []].flat() : flag.fallback;
  }
  const refusal = (fault: string): StepwiseError =>
    new StepwiseError("invalid_config", `${given.origin} ${fault}.`);
  if (given.values.length === 0)
    throw refusal(
      "is named but empty. Give the key, in quotes if it starts with # or another sign, or remove it",
    );
  if (!flag.repeats && new Set(given.values).size > 1)
    throw refusal("takes one value, and has several. Keep one");
  const values = given.values.map((value) =>
    typeof value === "string" ? flag.parse(value.trim()) : flag.parseMap?.(value),
  );
  // The value is not quoted, as it may be a key.
  if (values.includes(undefined)) throw refusal(`must be ${flag.expects}`);
  return flag.repeats ? values : values[0];
}

function mentions(name: string, { commandLine, environment, config }: Sources): Mention[] {
  const key = kebab(name);
  const found: Mention[] = [];
  const typed = commandLine[name];
  if (typed) found.push({ values: typed, origin: `--${key}` });

  const variable = `STEPWISE_${key.toUpperCase().replaceAll("-", "_")}`;
  const exported = environment[variable];
  // Kubernetes sets STEPWISE_PORT=tcp://… in every pod beside a service named stepwise.
  if (exported && !exported.startsWith("tcp://")) found.push({ values: [exported], origin: variable });
  // Compose passes an unset variable on as an empty one, and compose.yaml waives the key beside it.
  if (exported === "" && !toggle("").parse(environment.STEPWISE_ALLOW_KEYLESS ?? ""))
    found.push({ values: [], origin: variable });

  if (config?.values.has(key)) {
    const values = [config.values.get(key)].flat().filter((value) => !isBlank(value));
    found.push({ values, origin: `\`${key}\` in ${config.path}` });
  }
  return found;
}
