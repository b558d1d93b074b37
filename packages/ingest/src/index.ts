export * from "./dialects/live-link-values.ts";
