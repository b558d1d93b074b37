export type { Api } from "./api.ts";
export { prepareBuiltIns } from "./built-ins.ts";
export type { ServerOptions } from "./options.ts";
export * from "./relay/index.ts";
export * from "./server.ts";
