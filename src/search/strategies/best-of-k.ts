import type { Strategy } from "../strategy.js";

/** k independent whole samples. Repeats stay in: each one is a vote. */
const bestOfK: Strategy = async (tree, { k }) => {
  await tree.expand(tree.root, k, "end");
  return "completed";
};

export default bestOfK;
