// The latency benchmark's peer: forwards each message of /ingest to /stream, and does nothing else.
import { WebSocketServer } from "ws";

const viewers = new Set();
const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }, () => {
  const root = `ws://127.0.0.1:${server.address().port}`;
  console.log(JSON.stringify({ ingest: `${root}/ingest`, stream: `${root}/stream` }));
});
server.on("connection", (socket, { url }) => {
  if (url === "/stream") viewers.add(socket);
  socket.on("message", (data) => {
    for (const viewer of viewers) viewer.send(data);
  });
});
