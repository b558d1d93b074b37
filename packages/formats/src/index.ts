export * from "./avatar/index.ts";
export * from "./bvh/index.ts";
export * from "./csv/read-csv.ts";
export { fileInput, type Input, type OnProgress } from "./input/input.ts";
