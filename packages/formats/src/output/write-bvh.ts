import { open } from "node:fs/promises";
import { createBody } from "@mien/core";
import { restingBody } from "@mien/retarget";
import { BvhFrameWriter, bvhHeader } from "../bvh/index.ts";
import type { Job } from "./job.ts";
import { inChunks } from "./text-chunks.ts";

export async function writeBvh(path: string, { frames, fps = 1 }: Job): Promise<void> {
  const writer = new BvhFrameWriter();
  const resting = createBody();
  let count = 0;
  const file = await open(path, "wx");
  try {
    // The header is as long for any count of frames, so it can be put right at the end.
    await file.writeFile(bvhHeader(0, 1 / fps));
    const lines = inChunks(frames, ({ t, head, body }) => {
      count++;
      if (!body) restingBody(resting, head, t);
      return writer.line(body ?? resting);
    });
    for await (const chunk of lines) await file.writeFile(chunk);
    await file.write(bvhHeader(count, 1 / fps), 0);
  } finally {
    await file.close();
  }
}
