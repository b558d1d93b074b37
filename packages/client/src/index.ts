export * from "./connect.ts";
export * from "./play-take.ts";
export * from "./playout.ts";
export { ReconnectingSocket, type SocketConstructor, type StreamSocket } from "./reconnecting-socket.ts";
