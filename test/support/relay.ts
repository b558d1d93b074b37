import { startRelay } from "@mien/server";
import { expect, onTestFinished } from "vitest";
import { DIST } from "./paths.ts";
import { watchStream } from "./stream-client.ts";

/** Closes something when the test ends, last opened first. */
export async function own(opening) {
  const part = await opening;
  onTestFinished(() => part.close());
  return part;
}

export const viewQuery = (server) => new URL(server.stream).search;

export async function startTestRelay(nats) {
  const notices = [];
  const onNotice = (notice) => notices.push(notice);
  return { ...(await own(startRelay({ nats, host: "127.0.0.1", port: 0, assets: DIST, onNotice }))), notices };
}

/** A viewer of a server's show through a relay, once frames are reaching it. */
export async function watchThrough(relay, server, options = {}) {
  const viewer = await own(watchStream(relay.stream + viewQuery(server), options));
  await expectFlow(viewer);
  return viewer;
}

export async function expectFlow({ frames }) {
  const before = frames.length;
  await expect.poll(() => frames.length).toBeGreaterThan(before + 5);
}
