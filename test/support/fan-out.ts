import { once } from "node:events";
import { createServer } from "node:http";
import { DEFAULT_STAGE } from "@mien/settings";
import { BehaviorSubject, Subject } from "rxjs";
import { FanOut } from "../../packages/server/src/stream/fan-out.ts";

export function stageOf(...names) {
  const performers = names.map((name) => ({ name, avatar: { url: "avatars/0123456789abcdef", mapping: null } }));
  return { ...DEFAULT_STAGE, delay: 0, performers };
}

/** The server's fan-out alone on a loopback port, sending just what the caller puts into `frames` and `stage`. */
export async function startFanOut({ maxViewers = undefined, port = 0 } = {}) {
  const frames = new Subject();
  const stage = new BehaviorSubject(stageOf("main"));
  const fanOut = new FanOut({ frames, stage }, maxViewers);
  const sockets = [];
  const server = createServer().on("upgrade", (request, socket, head) => {
    sockets.push(socket);
    fanOut.upgrade(request, socket, head, new URLSearchParams(request.url.split("?")[1]));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    frames,
    stage,
    fanOut,
    /** The server's end of each connection, in the order that they were made. */
    sockets,
    port: server.address().port,
    url: `ws://127.0.0.1:${server.address().port}/stream?`,
    async close() {
      fanOut.close();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
