import { parseExpression } from "../math/expression/parse.js";
import { checkArithmetic } from "./arithmetic.js";
import { type Finding, type Setting, spanOf } from "./finding.js";
import type { Chain, Side } from "./reading/side.js";

const maxLength = 400;
const coordinate = String.raw`(?:[^(),]|\([^(),]*\))+`;
const tuple = new RegExp(String.raw`\((${coordinate}(?:,${coordinate}){1,3})\)`, "g");
/** With `V` for each vector: a sum of multiples of vectors, and a product of two. */
const sumOfMultiples = /^-?(?:[^-+V|]*V(?:\/\d+)?(?:[-+](?=.)|$))+$/;
const product = /^V\*V$/;

/** Judges arithmetic on points and vectors, a coordinate at a time. */
export function checkVectors(chain: Chain, setting: Setting): Finding[] {
  return chain.flatMap((link): Finding[] => {
    const { left, right } = link;
    if (link.relation !== "=" || !left || !right || left.expression || !left.source.includes(",")) return [];
    const stated = right.expression ? [right.source] : coordinatesOf(right, false);
    const worked = stated && coordinatesOf(left, stated.length === 1);
    if (!worked || worked.length !== stated.length) return [];

    const part = (side: Side, source = ""): Side => ({
      ...side,
      source,
      followsWord: false,
      isTypeset: true,
      expression: parseExpression(source),
    });
    const links = worked.map((source, index) => ({
      ...link,
      left: part(left, source),
      right: part(right, stated[index]),
    }));
    const checks = links.flatMap((one) => checkArithmetic([one], setting).map((check) => ({ check, one })));
    const claim = `${left.text} = ${right.text}`;
    const wrong = checks.find(({ check }) => check.status === "refuted");
    if (!wrong)
      return checks.length > 0 ? [{ kind: "vector", status: "verified", claim, ...spanOf(link) }] : [];

    // `(18, 12) = (18 - 12, 12)` is Euclid's algorithm.
    if (
      /\bgcd|divisor|euclid/i.test(setting.text.slice(Math.max(0, link.position - maxLength), link.position))
    )
      return [];
    const place = links.length > 1 ? ` in coordinate ${links.indexOf(wrong.one) + 1}` : "";
    return [{ ...wrong.check, kind: "vector", claim, expected: `${wrong.check.expected}${place}` }];
  });
}

/** The source of each coordinate. A product is a dot product where it is said to be a number. */
function coordinatesOf({ source, text }: Side, isScalar: boolean): string[] | null {
  if (source.length > maxLength) return null;
  const vectors = [...source.matchAll(tuple)].map((match) =>
    (match[1] ?? "").split(",").map((entry) => `(${entry})`),
  );
  const [first, second] = vectors;
  // `(1,000)` is a number.
  if (!first || vectors.some(({ length }) => length !== first.length) || /\d,\d{3}/.test(source)) return null;
  const shape = source.replace(tuple, "V").replaceAll(" ", "");

  if (second && product.test(shape)) {
    const times = (i: number, j: number): string => `${first[i % first.length]}*${second[j % first.length]}`;
    const isCross = /\\times|×/.test(text);
    if (isScalar) return isCross ? null : [first.map((_, i) => times(i, i)).join("+")];
    return isCross && first.length === 3
      ? first.map((_, i) => `${times(i + 1, i + 2)}-${times(i + 2, i + 1)}`)
      : null;
  }
  if (isScalar || vectors.length > 4 || !sumOfMultiples.test(shape)) return null;
  return first.map((_, index) => {
    let order = 0;
    return source.replace(tuple, () => vectors[order++]?.[index] ?? "");
  });
}
