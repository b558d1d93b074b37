export * from "./connect.ts";
export * from "./playout.ts";
export type { SocketConstructor, StreamSocket } from "./reconnecting-socket.ts";
