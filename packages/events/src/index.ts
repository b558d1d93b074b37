export * from "./clip.ts";
export * from "./events.ts";
export * from "./layers.ts";
export * from "./show-state.ts";
export * from "./source-frames.ts";
export * from "./source-memory.ts";
export * from "./source-table.ts";
