import type { Checkable } from "../core/verifier.js";
import { normalise } from "./normalise.js";
import { plainSteps } from "./plain.js";
import type { RecipeSettings } from "./recipe.js";

/** A solution as a PRM takes it. The checks read `steps`, and the scorer and the evidence read `shown`. */
export interface Prepared extends Checkable {
  readonly shown: readonly string[];
  /** The index in `steps` of each shown text. A step with none adds nothing, and takes the score before it. */
  readonly places: readonly number[];
}

/** The one way from a text to a PRM, so that serving, fitting, the game, the gate and the audit cannot disagree. */
export function prepare(text: Checkable, { plain }: Pick<RecipeSettings, "plain">, raw = false): Prepared {
  const clean = (each: string): string => (raw ? each : normalise(each));
  const [problem, steps] = [clean(text.problem), text.steps.map(clean)];
  const shortened = plain && !raw ? plainSteps(problem, steps) : steps;
  const kept = shortened.some((step) => step !== null) ? shortened : steps.slice(0, 1);
  return {
    problem,
    steps,
    context: text.context?.map(clean),
    shown: kept.filter((step) => step !== null),
    places: kept.flatMap((step, at) => (step === null ? [] : [at])),
  };
}

/**
 * A first step that adds nothing has no score before it to take, so it is scored alone. The later steps are read
 * without it, as an idle opening dulls a reader to every error that follows.
 */
export function idleOpening(text: Prepared): Prepared | undefined {
  const steps = text.steps.slice(0, 1);
  return text.places[0] ? { ...text, steps, shown: steps, places: [0] } : undefined;
}

/** Spreads a value for each shown text over all the steps. `opening` is for those before the first. */
export function byStep<T>({ steps, places }: Prepared, values: readonly T[], opening?: T): T[] {
  let at = -1;
  return steps.map((_, step) => (values[places[at + 1] === step ? ++at : at] ?? opening) as T);
}
