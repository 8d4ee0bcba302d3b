/** Each row names a file of `search/strategies/`, with `-` for `_`, whose default export is the strategy. */
export const STRATEGIES = {
  auto: "Keeps samples in flight, and stops once the vote is settled.",
  best_of_k: "Draws k whole samples, and scores each.",
  beam: "Samples k steps at each depth, and goes on from the best paths.",
  mcts: "Returns to the most promising nodes, and follows each to an end.",
  dvts: "Shares k among subtrees, each of which follows its own best step.",
  particle: "Takes k paths a step on, then redraws them by their scores.",
  majority: "Draws k whole samples, and votes. Only the winner is scored.",
};
