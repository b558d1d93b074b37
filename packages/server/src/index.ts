export type { Api } from "./api.ts";
export { prepareBuiltIns } from "./built-ins.ts";
export { ModelStore } from "./camera/model-store.ts";
export type { ServerOptions } from "./options.ts";
export * from "./relay/index.ts";
export * from "./server.ts";
