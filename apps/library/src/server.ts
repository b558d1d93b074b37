export { type ConvertOptions, convert } from "@mien/formats";
export type { Notice, Status } from "@mien/protocol";
export {
  type MienRelay,
  type MienServer,
  type RelayOptions,
  type ServerOptions,
  startRelay,
  startServer,
} from "@mien/server";
