/** One setting, which may come from a flag, a variable or the config file. */
export interface Flag<T> {
  readonly help: string;
  /** What the value is called in the help. A switch has none. */
  readonly placeholder?: string;
  /** Finishes the sentence "It must be …". */
  readonly expects: string;
  /** Undefined where the text is no such value. */
  readonly parse: (text: string) => T | undefined;
  /** For a setting that the config file may give as a map. */
  readonly parseMap?: (map: unknown) => T | undefined;
  readonly fallback?: T;
  readonly required?: true;
  /** It may be given several times. */
  readonly repeats?: true;
  /** One mention may be followed by several values, as by the files of a shell's pattern. */
  readonly variadic?: true;
  /** To name it and leave it empty is a mistake, and never asks for the default. */
  readonly secret?: true;
}

export type Flags = Readonly<Record<string, Flag<unknown>>>;

type ValueOf<F> = F extends Flag<infer T> ? T : never;
export type Settings<Fs extends Flags> = {
  readonly [Name in keyof Fs]: Fs[Name] extends { repeats: true }
    ? ValueOf<Fs[Name]>[]
    : Fs[Name] extends { fallback: unknown } | { required: true }
      ? ValueOf<Fs[Name]>
      : ValueOf<Fs[Name]> | undefined;
};

export function text(placeholder: string, help: string): Flag<string> {
  return { help, placeholder, expects: "a text that is not blank", parse: (value) => value || undefined };
}

export function secret(help: string): Flag<string> {
  // After an unset shell variable, the next flag would be taken for the key.
  const parse = (value: string): string | undefined => (/^(--[a-z-]+)?$/.test(value) ? undefined : value);
  return { help, placeholder: "key", expects: "given a key", parse, secret: true };
}

export function matching(placeholder: string, pattern: RegExp, expects: string, help: string): Flag<string> {
  return { help, placeholder, expects, parse: (value) => (pattern.test(value) ? value : undefined) };
}

export function choice<const T extends string>(choices: readonly T[], help: string): Flag<T> {
  const expects = `one of: ${choices.join(", ")}`;
  const parse = (value: string): T | undefined => choices.find((each) => each === value.toLowerCase());
  return { help: `${help} (${choices.join(", ")})`, placeholder: "name", expects, parse };
}

export function number(help: string, min = 0, max = Number.POSITIVE_INFINITY): Flag<number> {
  const expects = Number.isFinite(max) ? `a number from ${min} to ${max}` : `a number, ${min} or more`;
  const parse = (value: string): number | undefined => {
    const parsed = value === "" ? Number.NaN : Number(value);
    return Number.isFinite(parsed) && parsed >= min && parsed <= max ? parsed : undefined;
  };
  return { help, placeholder: "number", expects, parse };
}

export function integer(help: string, min = 0, max = Number.POSITIVE_INFINITY): Flag<number> {
  const any = number(help, min, max);
  const parse = (value: string): number | undefined =>
    Number.isSafeInteger(Number(value)) ? any.parse(value) : undefined;
  return { ...any, placeholder: "n", expects: any.expects.replace("number", "whole number"), parse };
}

export function toggle(help: string): Flag<boolean> {
  const parse = (value: string): boolean | undefined =>
    /^(true|yes|on|1)$/i.test(value) ? true : /^(false|no|off|0)$/i.test(value) ? false : undefined;
  return { help, expects: "true or false", parse };
}

export function withDefault<T>(fallback: NoInfer<T>, flag: Flag<T>): Flag<T> & { fallback: T } {
  return { ...flag, fallback };
}

export function required<F extends Flag<unknown>>(flag: F): F & { required: true } {
  return { ...flag, required: true };
}

export function repeated<F extends Flag<unknown>>(flag: F): F & { repeats: true } {
  return { ...flag, repeats: true, variadic: true };
}

/** `solverUrl`, `solver_url` and `solver-url` are one name, written as the last. */
export function kebab(name: string): string {
  return name
    .replace(/(?<=[a-z])[A-Z]/g, "-$&")
    .replaceAll("_", "-")
    .toLowerCase();
}
