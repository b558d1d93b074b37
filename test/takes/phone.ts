import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { WebSocket } from "ws";

/**
 * A sender on the ingest socket. `play` sends messages at the times in their `t`, until they end or it is closed.
 * Its clock runs on between calls, unless their times start again.
 */
export async function connectPhone(server, hello = {}) {
  const socket = new WebSocket(server.ingest).on("error", () => {});
  await once(socket, "open");
  const send = (message) => socket.send(JSON.stringify(message));
  send({ type: "hello", version: 1, device: "phone", name: "Test phone", ...hello });
  await once(socket, "message");
  let start;
  let newest = Infinity;
  return {
    send,
    async play(messages) {
      if (messages[0].t <= newest) start = performance.now() - 1000 * messages[0].t;
      newest = messages.at(-1).t;
      for (const message of messages) {
        const wait = start + 1000 * message.t - performance.now();
        if (wait > 0) await setTimeout(wait);
        if (socket.readyState !== socket.OPEN) return;
        send(message);
      }
    },
    close: () => socket.terminate(),
  };
}

export const faceMessages = (seconds, weightsAt) =>
  Array.from({ length: 60 * seconds }, (_, i) => ({ type: "face", t: i / 60, blendShapes: weightsAt(i / 60) }));
