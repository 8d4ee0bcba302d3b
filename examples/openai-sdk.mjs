// An app gains checks and guided search by changing its base URL: node examples/openai-sdk.mjs [URL of Stepwise]
import OpenAI from "openai";

const [url = "http://127.0.0.1:8710"] = process.argv.slice(2);
const openai = new OpenAI({ baseURL: `${url}/v1`, apiKey: process.env.STEPWISE_API_KEY ?? "none" });

const [model] = (await openai.models.list()).data;
const messages = [{ role: "user", content: "3 boxes hold 12 pens each. 5 are sold. How many are left?" }];

// One call, whose text is the model's own.
const checked = await openai.chat.completions.create({ model: model.id, messages });
console.log(`The checks say: ${checked.stepwise?.verdict}`);

// A suffix asks for a search: it names a strategy and an effort.
const searched = await openai.chat.completions.create({ model: `${model.id}@best_of_k:4`, messages });
console.log(searched.choices[0].message.content);
console.log(`Score: ${searched.stepwise.score}`);
