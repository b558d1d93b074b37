export * from "./pose.ts";
export * from "./skeleton.ts";
