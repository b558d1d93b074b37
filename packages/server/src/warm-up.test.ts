import { warmUp } from "@mien/server";
import { expect, test } from "vitest";

const openSockets = () => process.getActiveResourcesInfo().filter((resource) => resource.startsWith("TCP"));

test("warming up listens only until its own phone and viewer have connected, and leaves no socket open", async () => {
  const warming = warmUp();
  await expect.poll(openSockets, { interval: 5 }).toEqual(Array(4).fill("TCPSocketWrap"));
  await warming;
  await expect.poll(openSockets).toEqual([]);
});
