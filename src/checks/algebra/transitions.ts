import { anyOf } from "../word-list.js";

/** How the words between two statements tie the second to the first. */
export type Transition =
  /** Nothing but a new line. The two may be a derivation, or a list. */
  | "line"
  | "arrow"
  /** "So", "which gives". It may draw on anything known. */
  | "consequence"
  /** "Expanding", "divide both sides": one statement alone gives the second. */
  | "manipulation"
  /** "Substituting", "adding the equations": several statements give the second. */
  | "combination"
  /** "Or", "and", a comma: the second is another root, another case or another form. */
  | "alternative"
  /** A new case, a new subject, or words that are not understood. */
  | "break";

const maxLength = 400;
const arrows = /\\(?:implies|iff|therefore|(?:Long)?(?:[Rr]ight|[Ll]eftright)arrow)|\\to\b|[=-]>|[→⇒⟹⇔∴]/g;
const layout =
  /\\(?:begin|end)\{\w+\*?\}|\\(?:text\w*|boxed|q?quad|left|right)|\\[[\]()\\,; ]|[$&*#{}]|\bstep \d+/gi;
const newLine = /\n|\\\\|\\[[\]]|\$\$|\. |\\\) \\\(/;
/** The unit that ends the statement before: `hours`, `\text{ cm}`. */
const trailingUnit =
  /^(?! ?(?:\\text ?\{)? ?(?:or|and|so|if)\b)(?: ?(?:\\text ?\{)?(?: ?[a-z]{2,12}){1,2}(?:\}| ?(?=\n|\. )))/;
/** These look like a new case, and are none. */
const harmless =
  /\bif (?=we (?!let|set|take|choose|try|had|assume|use))|\bin this case\b|\b(?:the|each) other side\b|\bfactoring or\b/g;

const newCase = anyOf(String.raw`
  if or when cases? other another similarly likewise suppose assum\w+ letting setting try\w* test\w* integers? digits? smallest largest for(?=\W*$) \d_for`);
/** These do more to an equation than algebra does, or take it back. */
const turningAway = anyOf(String.raw`
  if when whenever unless cases? let(?!'s|_us) suppose assum\w+ similarly likewise other another again either otherwise alternatively instead
  but however check\w* verif\w+ try\w* test\w* guess\w* not no \w+n't round\w* nearest approximat\w+ estimat\w+ convert\w* mod\w* remainders? digits?
  compar\w+ equating_(?:\w+_)?coefficients differentiat\w+ derivatives? integra\w+ replac\w+ swap\w* switch\w* interchang\w+ inverse symmetry
  reflect\w* shift\w* rotat\w+ stretch\w* perpendicular
  respectively maxim\w+ minim\w+ largest smallest least greatest limit set setting correct\w* mistake error`);
/** These bring in a fact from elsewhere, where they are in the sentence that announces the statement. */
const citing = anyOf(String.raw`
  given know recall must need want should would could might where while also consider\w* integers? whole coefficients? formula theorem identity`);
const manipulating = anyOf(String.raw`
  simplif\w+ expand\w* factor(?:ing|ed|i[sz]\w+|s?_(?:as|to|into|out|the|it|this)) rearrang\w+ rewrit\w+ distribut(?:e|ing) like_terms
  (?:both|each)_sides? (?:every|each)_term cross.multipl\w+ solv(?:e|ing) isolat\w+ complet\w+_the_square reduces cancel\w* (?:divid|multipl|subtract|add)(?:e|y|ying|ing)?
  common_denominator equivalently (?:this|which|equation)_is_equivalent calculating evaluating quadratic_formula`);
const combining = anyOf(String.raw`
  substitut\w+ plug\w* equations system simultaneous\w* using(?!_the_quadratic) these
  (?:from|add\w*|subtract\w*)_(?:the_\w+_)?equation`);
const concluding =
  /^(?:(?:and|so|thus|hence|therefore|then|this|that|which|it|we|us|gives?|giving|yields?|yielding|means|implies|follows|get|have|obtain|find|becomes|leads|to|finally|now|from|right|ok|yes|the|equation|are|is|two|possible|solutions?|roots)\b[ ,.:]*)+$/;
const connecting =
  /\b(?:so|thus|hence|therefore|which|gives?|giving|yields?|yielding|means|implies|follows|get|obtain|find|becomes|leads|solutions?)\b/;
/** A statement is announced by its last word. After "of" or "for" it is only mentioned. */
const announcing =
  /(?:[:,.]|\b(?:so|thus|hence|therefore|then|gives?|us|giving|yields?|yielding|means|implies|that|gets?|have|obtain|find|becomes|leaves|as|are|results in|(?:simplifies|simplified|reduces|leads|factors|rearranges|expands|equivalent|this|it) (?:to|into)))$/;

function wordsOf(between: string): string {
  const plain = between
    .replace(trailingUnit, "")
    .replace(arrows, " so ")
    .replace(layout, " ")
    .replace(/\s+/g, " ");
  return plain
    .replaceAll("’", "'")
    .toLowerCase()
    .replace(harmless, "")
    .replace(/^[ .,]+| $/g, "");
}

/** Whether what held before these words may not hold after them. */
export const opensCase = (between: string): boolean => newCase.test(wordsOf(between.slice(-maxLength)));

const naming =
  /\b(?:equations?|eqn?\.?|relation) ?\(?(?:\d|i+\b)|\b(?:first|second|third|fourth|former|original|initial|earlier) (?:\w+ )?(?:equation|inequality|relation|one)\b|[a-z] \((?:\d|i+)\)/;

/** Whether the words point to an equation by its number or place, so that it need not be the last one. */
export const pointsToEquation = (between: string): boolean => naming.test(wordsOf(between.slice(-maxLength)));

/** Unlike "add" or "solve", these never tell a problem's story. */
const reworking = anyOf(String.raw`
  simplif\w+ expand\w* factor\w* rearrang\w+ rewrit\w+ distribut\w+ terms? sides? cross.multipl\w+ isolat\w+ complet\w+_the_square reduces cancel\w*
  denominators? equivalent\w* solv\w+_(?:\w+_){0,2}for (?:divid|multipl)\w+_(?:(?:it|this|the|equation|through\w*|everything)_)*by (?:subtract|add)ing`);
const settingUp = anyOf(String.raw`
  set(?:s|ting)?_up translat\w+ represent\w* information told says states stated according problem`);

/** Whether the words speak of reworking an equation, and not of making one from the problem's words. */
export function reworksEquation(between: string): boolean {
  const words = wordsOf(between.slice(-maxLength));
  return reworking.test(words) && !settingUp.test(words);
}

/** `between` is the text from the end of one statement to the start of the next. */
export function transitionOf(between: string): Transition {
  if (between.length > maxLength) return "break";
  const words = wordsOf(between);
  if (words === "") return newLine.test(between) ? "line" : "alternative";
  if (words === "or" || words === "and") return "alternative";
  if (words === "so" && between.search(arrows) >= 0) return "arrow";

  const lastSentence = words.split(/\. (?=\S)/).at(-1) ?? "";
  if (
    turningAway.test(words) ||
    /^or\b|\bor\W*$|=/.test(words) ||
    citing.test(lastSentence.replace("quadratic formula", ""))
  )
    return "break";
  if (!announcing.test(words) && !/(?:\n|\\\[|\$\$)\s*$/.test(between)) return "break";
  if (concluding.test(words)) return connecting.test(words) ? "consequence" : "break";
  if (combining.test(words)) return "combination";
  return manipulating.test(words) ? "manipulation" : "break";
}
