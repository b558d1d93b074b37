export * from "./pose-layers.ts";
