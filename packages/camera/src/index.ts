export type { Models, Runtime, TaskName } from "./tracking/tasks.ts";
