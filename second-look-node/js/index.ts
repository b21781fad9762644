export type { Agent, AgentRun } from "./agents.js";
export type { RequestOptions } from "./connection.js";
export { Engine, type EngineOptions, type Method, type Params, type Result } from "./engine.js";
export { AgentError, SecondLookError } from "./error.js";
export type * from "./types.js";
