import { stepByStep } from "./edit.js";
import { CONNECTIVE, capitalised, inBody, replaceInProse, sentencesOf } from "./prose.js";

const PREAMBLE =
  /^(?:we (?:need|have|want) to|we (?:will|can) (?=[a-z]+ the )|let's(?! see)|let us|(?:we (?:know|see|note)|note|notice|recall|this means|it follows) that|(?:alright|okay|ok|well|nice|great),) */i;
const SPARE_WORDS =
  /\b(?:(?:simply|actually|basically|really|indeed|clearly|now|a total of|the value of) |(?<=\b(?:gives|tells) )us (?!that))| (?:in total|altogether|as follows)(?=[.:,])/g;
/** "The answer" keeps its article, which is what marks it. */
const ARTICLE = /\bthe (?!(?:final |correct )?answer|same\b)(?=[a-z]{3})/gi;
/** It says what comes next, and claims nothing. */
const ANNOUNCEMENT = /^(?:Let's (?:break|solve|work|go|think|start|begin)|Hope|I hope)[a-z ,'-]*[.!]\s*$/;

/** It only deletes, so it has no phrases to hold out. */
export const fewerWords = stepByStep((step) =>
  inBody(step, (body) => {
    const sentences = sentencesOf(body);
    const needed = sentences.filter((sentence) => !ANNOUNCEMENT.test(sentence));
    return (needed.length > 0 ? needed : sentences).map(clipped).join("").trimEnd();
  }),
);

function clipped(sentence: string): string {
  const direct = sentence.replace(CONNECTIVE, "").replace(PREAMBLE, "");
  const short = [SPARE_WORDS, ARTICLE].reduce((text, spare) => replaceInProse(text, spare, () => ""), direct);
  return short === sentence || !/\S/.test(short) ? sentence : capitalised(short);
}
