// Verifies, and chooses among solutions, with no server: node examples/in-process.mjs
import { Stepwise } from "stepwise-prm";

const problem = "3 boxes hold 12 pens each. 5 are sold. How many are left?";
const wrong = "3 * 12 = 38 pens.\n\n38 - 5 = 33. The answer is 33.";
const right = "3 * 12 = 36 pens.\n\n36 - 5 = 31. The answer is 31.";

const stepwise = await Stepwise.open();
try {
  const { verdict, first_error } = await stepwise.verify({ problem, solution: wrong });
  console.log(`${verdict}, at step ${first_error}`);

  const { answer } = await stepwise.solve({ problem, candidates: [wrong, wrong, right] });
  console.log(`Answer: ${answer}`);
} finally {
  await stepwise.close();
}
