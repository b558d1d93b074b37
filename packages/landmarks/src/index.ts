export type * from "./landmarks.ts";
export * from "./solver.ts";
