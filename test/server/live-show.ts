import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { connectSender, every60Hz } from "../support/phones.ts";
import { startTestServer } from "../support/server.ts";

/** A server that closes with the test, with shorthands for what `main` shows. */
export async function startShow(options = {}) {
  const server = await startTestServer({ raw: true, ...options });
  onTestFinished(server.close);
  const main = () => server.status().performers[0];
  return Object.assign(server, {
    main,
    expectFace: (face) => expect.poll(() => main().face.final).toEqual(face),
    write(name, content) {
      const path = join(server.dir, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(
        path,
        typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
      );
      return path;
    },
  });
}

export const expression = (face_units, more = {}) => ({ format_version: 1, name: "", face_units, ...more });

/** A phone that sends `phone.face` 60 times a second until the test ends. */
export async function holdFace(server, face) {
  const sender = await connectSender(server.ingest);
  const phone = { face };
  every60Hz(() => sender.send({ type: "face", t: performance.now() / 1000, blendShapes: phone.face }));
  return phone;
}

/** Keeps the JSON messages of a socket of the API. */
export async function listen(server, path) {
  const socket = new WebSocket(`${server.api.replace("http", "ws")}${path}`, {
    headers: { authorization: `Bearer ${server.token}` },
  });
  const messages = [];
  socket.on("message", (data) => messages.push(JSON.parse(data)));
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  return { socket, ofType: (type) => messages.filter((message) => message.type === type) };
}
