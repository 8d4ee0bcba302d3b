const cues = [
  /divis|divides|not (?:evenly )?divide|\\n?mid|multiples? |factors? of|common factor|has \S{1,40} (?:\w+ )?factors/,
  /prime|composite|perfect|a (?:square|cube)|powers? of|\b(?:odd|even)\b|remainder|mod(?:ulo)?\b|gc[df]|hcf|lcm/,
  /(?:less|more|er) than|(?:is|not) (?:\w+ )?(?:between|an integer|a whole)|are (?:\w+ )?integers/,
  /(?:integer|number)s? (?:between|from|up to|below|under)|(?:simplest|reduced) form|lowest terms|irreducible/,
  /(?:sum|product|mean|average|median) of (?:the \w+ )?\W{0,4}(?:\d|d?frac)|sum of the first/,
  /digit|base\W{1,5}\d|binary|\d[A-F]{0,9}_|is (?:\w+ )?simplified/,
];
const anyCue = new RegExp(cues.map(({ source }) => source).join("|"), "i");

/** Every rule needs one of these cues. Most steps have none, and reading a step costs far more than this test. */
export function mayHoldClaim(text: string): boolean {
  return /\d/.test(text) && anyCue.test(text);
}
