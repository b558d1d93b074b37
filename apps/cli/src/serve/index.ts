export * from "./follow-sources.ts";
export * from "./welcome.ts";
