import { divide } from "../math/expression/operations.js";
import { nodesOf } from "../math/expression/tree.js";
import { toReal } from "../math/expression/value.js";
import type { Operand } from "./operand.js";
import type { Side } from "./reading/side.js";

/** For each dimension, the size of each unit in some base unit. */
const dimensions: Record<string, number>[] = [
  { "second sec s": 1, "minute min": 60, "hour hr h": 3_600, day: 86_400, week: 604_800 },
  { day: 1, week: 7, month: 30, "year yr": 365 },
  { week: 1, month: 4, "year yr": 52 },
  { month: 1, "year yr": 12, decade: 120, "century centurie": 1_200 },
  {
    "mm millimeter millimetre": 1,
    "cm centimeter centimetre": 10,
    "m meter metre": 1e3,
    "km kilometer kilometre": 1e6,
  },
  { "inch inche": 1, "foot feet ft": 12, "yard yd": 36, "mile mi": 63_360 },
  { "mg milligram": 1, "g gram": 1e3, "kg kilogram kilo": 1e6, "tonne ton": 1e9 },
  { "oz ounce": 1, "lb pound": 16, ton: 32_000 },
  { "ml milliliter millilitre": 1, "l liter litre": 1e3 },
  { "teaspoon tsp": 1, "tablespoon tbsp": 3, "oz ounce": 6, cup: 48, pint: 96, quart: 192, gallon: 768 },
  { "cent penny pennie": 1, nickel: 5, dime: 10, quarter: 25, "dollar euro": 100 },
  { pair: 2, single: 1 },
  { degree: 1, "radian rad": 180 / Math.PI },
  { byte: 1, kb: 1e3, mb: 1e6, gb: 1e9 },
];
const scales = dimensions.map(
  (sizes) =>
    new Map(
      Object.entries(sizes).flatMap(([names, size]) => names.split(" ").map((name) => [name, size] as const)),
    ),
);

const singular = (word: string): string => word.replace(/(?<=.)s$/, "");

function unitsOf({ units, text }: Side): string[] {
  return [
    ...units.map(singular),
    ...(/[$€£]/.test(text) ? ["dollar"] : []),
    ...(/°|\\circ/.test(text) ? ["degree"] : []),
  ];
}

/** Whether the two sides may count in different units, as in `3 * 20 = 1 hour`. */
export function couldBeConversion(left: Operand, right: Operand): boolean {
  const [from, to] = [unitsOf(left), unitsOf(right)];
  const quotient = divide(left.value, right.value);
  const ratio = (quotient && toReal(quotient)) ?? 0;
  const matches = (factor: number): boolean =>
    [factor, 1 / factor].some((either) => Math.abs(ratio / either - 1) < 0.01);

  // A conversion factor: `2.54 cm / 1 inch = 1`.
  if (right.source === "1" && new Set(from).size > 1) return true;

  return scales.some((scale) => {
    const sizesIn = (units: string[]): number[] => [
      ...new Set(units.flatMap((unit) => scale.get(unit) ?? [])),
    ];
    const named = sizesIn([...from, ...to]);
    if (
      named.length > 1 &&
      (isSum(left) ||
        (to.length > 0 && right.expression?.kind === "binary") ||
        sizesIn(to).some((size) => !sizesIn(from).includes(size)))
    )
      return true;
    return named.some((size) => [...scale.values()].some((other) => other !== size && matches(size / other)));
  });
}

/** Whether things are added up to give something else, as in `2 cars + 3 bikes = 14 wheels`. */
export function countsSomethingElse(left: Side, right: Side): boolean {
  const [from, to] = [unitsOf(left), unitsOf(right)];
  const onlyAdds = isSum(left) && !/[*/÷]|frac/.test(left.source);
  const isOneKind = to.length === 0 && left.units.length > 1 && new Set(from).size === 1;
  return onlyAdds && left.units.length > 0 && !isOneKind && !to.some((unit) => from.includes(unit));
}

function isSum({ expression }: Side): boolean {
  return (
    expression !== null &&
    nodesOf(expression).some((node) => node.kind === "binary" && "+-".includes(node.operator))
  );
}
