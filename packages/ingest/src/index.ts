export { diagnose } from "./sources/diagnose.ts";
export { PacketReader } from "./sources/packet-reader.ts";
export { type IngestEvent, SourceRegistry } from "./sources/registry.ts";
export { lanAddresses, plainAddress } from "./transports/addresses.ts";
export { findHardwareAddress } from "./transports/hardware-address.ts";
export { Listeners } from "./transports/listeners.ts";
export { reservedPortHint, sendingHint } from "./transports/network-hints.ts";
export { PhoneCaller } from "./transports/phone-caller.ts";
export { SocketEndpoint } from "./transports/socket-endpoint.ts";
