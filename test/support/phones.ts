// Mock phones on loopback. Each closes itself when its test ends.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect } from "node:net";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { DATAGRAMS, iFacialMocapText, vTubeStudioText, WINK_AND_TURN } from "./phone-packets.ts";

const LOOPBACK = "127.0.0.1";
/** A minute of frames: a mock stops by itself even if its test hangs. */
const MAX_FRAMES = 3600;
const KEY = "sahuasouryya9218sauhuiayeta91555dy3719";

/**
 * Calls `send(frame)` at 60 Hz, and gives the function that stops it. Like a real phone it keeps time while this process
 * is held up, and what it captured meanwhile comes in a burst.
 */
export function every60Hz(send) {
  const start = performance.now();
  let frame = 0;
  let last = MAX_FRAMES;
  const sendDue = () => {
    while (frame <= Math.min((60 * (performance.now() - start)) / 1000 - 1, last)) send(frame++);
    if (frame <= last) timer = setTimeout(sendDue, Math.ceil(start + (1000 * (frame + 1)) / 60 - performance.now()));
  };
  let timer = setTimeout(sendDue, 1000 / 60);
  const stop = () => {
    last = -1;
    clearTimeout(timer);
  };
  onTestFinished(stop);
  return stop;
}

/** A UDP socket that keeps what it is sent. */
export async function openUdp() {
  const socket = createSocket({ type: "udp4", recvBufferSize: 2 ** 20 });
  const received = [];
  let open = true;
  socket.on("message", (bytes) => received.push(bytes));
  await once(socket.bind(0, LOOPBACK), "listening");
  const close = () => {
    if (open) socket.close();
    open = false;
  };
  onTestFinished(close);
  const send = (port, bytes) =>
    new Promise((resolve) => (open ? socket.send(bytes, port, LOOPBACK, resolve) : resolve()));
  return { socket, port: socket.address().port, received, send, close };
}

/** An app that needs no request. It holds `phone.pose`, which may be changed, until `phone.stop()`. */
export async function startSendingPhone(server, dialect, pose = WINK_AND_TURN) {
  const phone = { ...(await openUdp()), pose };
  phone.stop = every60Hz((frame) => {
    for (const bytes of DATAGRAMS[dialect](phone.pose, frame)) phone.send(server.udp[dialect], bytes);
  });
  return phone;
}

const TEXT_APPS = {
  ifacialmocap: { request: `iFacialMocap_${KEY}`, form: "v1" },
  "ifacialmocap-v2": { request: `iFacialMocap_${KEY}|sendDataVersion=v2`, form: "v2" },
  "ifacialmocap-tcp": { request: `iFacialMocap_UDPTCP_${KEY}`, form: "v1", ending: "___iFacialMocap" },
  facemotion3d: { request: "FACEMOTION3D_OtherStreaming", form: "facemotion3d" },
  "facemotion3d-tcp": {
    request: "FACEMOTION3D_OtherStreaming|protocol=tcp",
    form: "facemotion3d",
    ending: "___FACEMOTION3D",
  },
};

/**
 * An app that sends nothing until it gets its own exact request. `phone.address` is what to give Mien.
 * `phone.stop()` is the app being restarted: it waits for another request. A TCP app needs `phone.tcpPort` set.
 */
export async function startAskedPhone(app, pose = WINK_AND_TURN) {
  const udp = await openUdp();
  const phone = { ...udp, pose, address: `${LOOPBACK}:${udp.port}`, tcpPort: null, requests: 0 };
  let send = null;
  let connection = null;
  phone.stop = () => {
    send = null;
    connection?.destroy();
  };
  every60Hz((frame) => send?.(frame));
  onTestFinished(phone.stop);

  udp.socket.on("message", (bytes, from) => {
    const text = bytes.toString();
    if (app === "vtubestudio") {
      const { messageType, time, sentBy, ports } = text.startsWith("{") ? JSON.parse(text) : {};
      if (messageType !== "iOSTrackingDataRequest" || !(time >= 0.5 && time <= 10) || !sentBy) return;
      const until = performance.now() + 1000 * time;
      phone.requests++;
      send = (frame) => performance.now() < until && udp.send(ports[0], vTubeStudioText(phone.pose, frame));
      return;
    }
    const { request, form, ending } = TEXT_APPS[app];
    if (text !== request) return;
    phone.requests++;
    if (send) return;
    if (!ending) {
      // A real phone answers to port 49983, which is the port that Mien asks from.
      send = () => udp.send(from.port, iFacialMocapText(phone.pose, form));
      return;
    }
    connection = connect(phone.tcpPort, LOOPBACK).setNoDelay();
    connection.on("error", () => {});
    let unsent = "";
    // Each write ends at another place in a frame, or in its ending.
    send = (frame) => {
      unsent += iFacialMocapText(phone.pose, form) + ending;
      const cut = unsent.length - ((frame * 7) % 40);
      connection.write(unsent.slice(0, cut));
      unsent = unsent.slice(cut);
    };
  });
  return phone;
}

/** A WebSocket sender that keeps the server's answers. `send` takes a message, or text or bytes to send as they are. */
export async function connectSender(url, hello = undefined, options = {}) {
  const socket = new WebSocket(url, options);
  const replies = [];
  socket.on("message", (data) => replies.push(JSON.parse(data)));
  const closed = new Promise((resolve) => socket.once("close", resolve));
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  const send = (message) =>
    socket.send(typeof message === "string" || Buffer.isBuffer(message) ? message : JSON.stringify(message));
  if (hello) {
    send({ type: "hello", version: 1, ...hello });
    await once(socket, "message");
  }
  return { socket, replies, send, closed };
}
