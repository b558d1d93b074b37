import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import type { ListenerStatus } from "@mien/api";
import { splitIFacialMocapStream } from "@mien/dialects";
import type { PacketReader, Remote } from "../sources/packet-reader.ts";
import { plainAddress } from "./addresses.ts";
import { type Listener, portProblem } from "./listener.ts";

export const IFACIALMOCAP_TCP_PORT = 49986;
const MAX_CONNECTIONS = 32;
/** A frame is about a kilobyte. */
const MAX_FRAME_LENGTH = 16_384;
const IDLE_MILLISECONDS = 10_000;
const HTTP_REQUEST = /^[A-Z]+ \//;

/** Takes the connections that iFacialMocap and Facemotion3d make in their TCP mode. */
export async function listenOnTcp({ address, port }: Remote, reader: PacketReader): Promise<Listener> {
  const status: ListenerStatus = { dialect: "ifacialmocap", transport: "tcp", port, problem: null };
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
    readFrames(socket, reader);
  });
  server.maxConnections = MAX_CONNECTIONS;
  try {
    await once(server.listen(port, address), "listening");
    status.port = (server.address() as AddressInfo).port;
  } catch (error) {
    status.problem = portProblem(status, error);
  }
  // A connection that fails to be accepted leaves the others as they are.
  server.on("error", () => {});
  return {
    status,
    close() {
      for (const socket of sockets) socket.destroy();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}

function readFrames(socket: Socket, reader: PacketReader): void {
  const remote = { address: plainAddress(socket.remoteAddress), port: socket.remotePort ?? 0 };
  let unfinished = "";
  socket.setEncoding("latin1");
  socket.setTimeout(IDLE_MILLISECONDS, () => socket.destroy());
  socket.on("error", () => socket.destroy());
  socket.on("data", (text: string) => {
    // Any web page can make a browser on this computer post to the port, and would be let in as a local program.
    if (HTTP_REQUEST.test(unfinished + text)) return void socket.destroy();
    const { frames, rest } = splitIFacialMocapStream(unfinished + text);
    unfinished = rest;
    for (const frame of frames) reader.receive(Buffer.from(frame, "latin1"), remote);
    if (rest.length <= MAX_FRAME_LENGTH) return;
    // Its start goes to the decoder, so that the status says what came in place of a frame.
    reader.receive(Buffer.from(rest.slice(0, 80), "latin1"), remote);
    socket.destroy();
  });
}
