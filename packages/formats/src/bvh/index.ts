export * from "./read-bvh.ts";
export * from "./write-bvh.ts";
