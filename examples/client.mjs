// Watches a search as it runs on a server: node examples/client.mjs [URL of Stepwise]
import { StepwiseClient } from "stepwise-prm/client";

const stepwise = new StepwiseClient({ url: process.argv[2], key: process.env.STEPWISE_API_KEY });
const problem = "3 boxes hold 12 pens each. 5 are sold. How many are left?";

for await (const { event, data } of stepwise.solveStream({ problem, strategy: "beam", k: 4 })) {
  if (event === "node")
    console.log(`${"  ".repeat(data.depth)}${data.score?.toFixed(2)} ${data.text.trim()}`);
  else console.log(`Answer: ${data.answer}`);
}
