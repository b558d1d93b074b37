export * from "./find-browser.ts";
export * from "./run-in-browser.ts";
