export * from "./landmarks.ts";
export * from "./solver.ts";
