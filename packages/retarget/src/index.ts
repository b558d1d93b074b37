export * from "./resting-body.ts";
