export * from "./bvh/index.ts";
