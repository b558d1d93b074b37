export * from "./default-workspace.ts";
export * from "./file-error.ts";
export * from "./leftovers.ts";
export * from "./list.ts";
export * from "./names.ts";
export * from "./read.ts";
export * from "./write.ts";
