import { nodesOf } from "../../math/expression/tree.js";
import type { Side } from "../reading/side.js";
import { anyOf } from "../word-list.js";

const measure = anyOf(
  String.raw`
  seconds (?:minute|hour|day|week|month|year|decade|yard|mile|ounce|pound|stone|ton|tonne|cup|pint|quart|gallon|degree|radian|knot|acre
  |hectare|cent|nickel|dime|dollar|euro|dozen|thousand|million|billion|lakh|crore|percent|calorie|mole)s?
  \w*(?:met(?:er|re)|lit(?:er|re)|gram|byte|watt|joule|spoon)s? inch(?:es)? f(?:oo|ee)t penn(?:y|ies)
  [kcm]m [km]g ml ft oz lbs? mph min sec hrs? kwh? [kmgt]i?b mol`.replace(/\n\s+\|/, "|"),
);

/** Dollars are counted like things. It is cents beside them that call for a conversion. */
export const namesMeasure = (text: string): boolean =>
  measure.test(text.replace(/dollars?/gi, "")) || /[%°¢]/.test(text);

const currenciesOf = ({ text, suffix }: Side): string[] =>
  (text + suffix).match(/(?<!\\?\$[^$]*)\\?\$(?=\d)|[€£¥₹]/g)?.map((sign) => sign.slice(-1)) ?? [];

/** A short word is taken for a symbol. So is any word in a language that is not read. */
function measuresOf({ units }: Side, isRead: boolean): string[] {
  const isMeasure = (word: string): boolean =>
    !isRead || measure.test(word) || /^(?!per|of|an$|the|in$|for|to|and|so|is)\p{L}{1,3}$/u.test(word);
  return [
    ...new Set(
      units
        .filter((word) => /\p{L}/u.test(word) && isMeasure(word))
        .map((word) => word.replace(/(?<=..)s$/, "")),
    ),
  ];
}

/** Whether the numbers can be compared as they stand, unlike those of `2 m + 5 cm = 2.05 m` and `€50 × 2 = $108`. */
export function unitsAgree(worked: Side, stated: Side, isRead: boolean): boolean {
  const [from, to] = [measuresOf(worked, isRead), measuresOf(stated, isRead)];
  const adds = ({ expression }: Side): boolean =>
    !!expression &&
    nodesOf(expression).some((node) => node.kind === "binary" && "+-".includes(node.operator));
  const addsUnlike = (adds(worked) && from.length > 1) || (adds(stated) && to.length > 1);
  const converts = from.length === 1 && to.length > 0 && !to.includes(from[0] ?? "");
  // In `2 m + 10 = 14`, the letter is an unknown.
  const losesLetter = from.some((unit) => unit.length === 1) && to.length + currenciesOf(stated).length === 0;
  return (
    !addsUnlike && !converts && !losesLetter && new Set([worked, stated].flatMap(currenciesOf)).size <= 1
  );
}

/** Whether both are pure numbers, money, or counts: of one kind of thing, or of things that the prompt speaks of. */
export function areUnmeasured(left: Side, right: Side, prompt: ReadonlySet<string> | null): boolean {
  const units = [...new Set([...left.units, ...right.units.slice(0, 1)])];
  const [counted = "", other] = units;
  const isThing =
    left.units.length > 0
      ? /\w{3}s$/.test(counted)
      : counted === "dollars" || (counted.length > 3 && !!prompt?.has(counted));
  const isCount = !other && isThing && !namesMeasure(counted);
  return (
    (units.length === 0 || isCount) &&
    !/%|\(/.test(right.suffix) &&
    !`${left.source}${right.source}`.includes("%")
  );
}
