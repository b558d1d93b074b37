import { once } from "node:events";
import { connect } from "@mien/client";
import { expect } from "vitest";
import { WebSocket } from "ws";

/** A viewer that keeps all that it is sent. Resolves once it has the stage; the caller closes it. */
export async function watchStream(streamUrl, options = {}) {
  const connection = connect(streamUrl, { WebSocket, ...options });
  const frames = [];
  const stages = [];
  const errors = [];
  connection.on("frame", (frame) => frames.push(frame));
  connection.on("stage", (stage) => stages.push(stage));
  connection.on("error", (error) => errors.push(error));
  try {
    await expect.poll(() => connection.stage, { interval: 5 }).not.toBeNull();
  } catch (error) {
    connection.close();
    throw error;
  }
  return {
    connection,
    frames,
    stages,
    errors,
    /** The first frame, from index `from` on, that passes the test; waits for one. */
    async waitForFrame(test = (_frame) => true, from = 0) {
      const find = () => frames.slice(from).find(test);
      await expect.poll(find).toBeDefined();
      return find();
    },
    close: () => connection.close(),
  };
}

/** A viewer with no client in between, which keeps each message as it came. Resolves on the first. */
export async function watchMessages(streamUrl, options = {}) {
  const socket = new WebSocket(streamUrl, options);
  const viewer = { socket, binary: [], text: [], closed: new Promise((resolve) => socket.on("close", resolve)) };
  socket.on("message", (data, isBinary) => (isBinary ? viewer.binary.push(data) : viewer.text.push(JSON.parse(data))));
  await once(socket, "message");
  return viewer;
}
