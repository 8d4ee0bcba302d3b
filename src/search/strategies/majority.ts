// The same samples. It differs in how it selects, and so in what it needs scored.
export { default } from "./best-of-k.js";
