import { stepByStep } from "./edit.js";
import { capitalised, replaceInProse } from "./prose.js";

const START = String.raw`(?<=^|[.!?:] |\n)`;

/** What may be said, and other ways to say it. */
const SYNONYMS: readonly (readonly [string, string])[] = [
  [
    `${START}(?:So|Thus|Therefore|Hence)(?:,|(?= (?!that|far)))`,
    "Consequently,|As a result,|It follows that|Accordingly,|From this,|For that reason,|In consequence,|This tells us that",
  ],
  [
    `${START}First(?:ly)?,`,
    "To begin,|At the outset,|For a start,|Before anything else,|Initially,|To open,",
  ],
  [
    `${START}(?:Next|Now|Then),`,
    "After that,|Moving on,|At this stage,|Following this,|From here,|Continuing,",
  ],
  [`${START}(?:Finally|Lastly),`, "To finish,|In closing,|Last of all,|To wrap up,"],
  [`${START}However,`, "Even so,|That said,|Yet|Nevertheless,"],
  [`${START}Similarly,`, "Likewise,|In the same way,|By the same token,|In like manner,"],
  [
    "(?<=, )(?:so|thus|hence)(?= (?!that))",
    "and therefore|and consequently|and as a result|which means that",
  ],
  ["(?:since|because)(?= (?!of))", "seeing that|given that|inasmuch as|considering that"],
  ["we (?:get|obtain)(?! rid)", "we arrive at|we end up with|we are left with|we come to"],
  ["we (?:know|see|note) that", "it is known that|we observe that|it holds that|we can say that"],
  ["we (?:need|have) to", "we must|our task is to|it is necessary to|the job is to"],
  ["we can(?= [a-z])(?! not)", "we are able to|we may|it is possible to|one can"],
  ["let's(?= (?!see))", "we shall|I will|we are going to|we now"],
  ["(?:calculate|compute|determine|(?<=to )find(?: out)?)", "work out|figure out|establish|ascertain"],
  ["(?:gives|yields)(?: us)?(?=:| \uE000| -?\\d+[a-z]? ?[-+=])", "leads to|produces|results in|brings us to"],
  [
    "(?:this|that) means(?: that)?",
    "this implies that|that shows that|this indicates that|that entails that",
  ],
  ["is equal to|equals", "amounts to|works out to|comes out at|is the same as"],
  ["(?:in total|altogether|in all(?=[.,]))", "all told|overall|all in all|taken together"],
  ["a total of", "a combined|an overall|a grand total of|a sum total of"],
  ["the total(?= (?:number|amount|cost|time|distance))", "the overall|the combined|the whole|the full"],
  ["the number of", "the count of|the quantity of|the tally of|the actual number of"],
  ["the (?:final )?answer is", "our answer is|my answer is|the answer must be|the answer will be"],
  ["substituting", "plugging in|putting in|inserting|filling in"],
  ["simplifying", "tidying up|reducing|cleaning up|condensing"],
  ["using", "making use of|with the help of|employing|drawing on"],
  ["the problem", "the exercise|the task|the question|the prompt"],
  ["(?:per|each|every)(?= (?:day|week|month|year|hour|minute)\\b)", "for each|in each|for every|in every"],
];
const RULES = SYNONYMS.map(([said, others]) => ({
  pattern: new RegExp(`(?<![\\w'-])(?:${said})(?![\\w'-])`, "gi"),
  others: others.split("|"),
}));
const TIMES = /(?<=\d )[*×](?= \$?\d)|(?<=\d)\*(?=\d)/g;

export const rephrased = stepByStep((step, book) => {
  const reworded = RULES.reduce(
    (text, { pattern, others }) =>
      replaceInProse(text, pattern, (found) =>
        /^[A-Z]/.test(found) ? capitalised(book.phrase(others)) : book.phrase(others),
      ),
    step,
  );
  return replaceInProse(reworded, TIMES, (sign) => (sign === "*" ? "×" : "*"));
});
