// `import` gives the same classes as `require`, so that `instanceof` holds across the two.

export { AgentError, Engine, SecondLookError } from "./index.js";
export type * from "./index.js";
