import { randomUUID } from "node:crypto";
import { open, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { Readable } from "node:stream";
import { convert, OUTPUT_FORMATS, openMotion } from "@mien/formats";
import { Hono } from "hono";
import pLimit from "p-limit";
import { z } from "zod";
import type { ServerContext } from "../context.ts";
import { attachment, readQuery } from "../http/requests.ts";
import { secondsInQuery } from "./browse-routes.ts";
import type { Shelf } from "./shelf.ts";

const exportQuerySchema = z.object({
  format: z.enum(OUTPUT_FORMATS),
  performer: z.string().optional(),
  fps: z.coerce.number().min(1).max(1000).optional(),
  from: secondsInQuery.optional(),
  until: secondsInQuery.optional(),
  raw: z.stringbool().optional(),
  cues: z.stringbool().optional(),
});

export function exportRoute(context: ServerContext, shelf: Shelf): Hono {
  // Conversion shares the thread with the live show.
  const inTurn = pLimit(1);
  return new Hono().get("/takes/:name/export", async (request) => {
    const name = request.req.param("name");
    const { path: take, performers } = await openMotion(shelf.pathOf(name));
    const { format, ...options } = readQuery(request, exportQuerySchema);
    const worn = context.stage.outfit(options.performer ?? performers[0]).path;
    const avatar = format === "glb" || (format === "vrma" && /\.vrm$/i.test(worn)) ? worn : undefined;

    const { signal } = request.req.raw;
    const path = join(context.workspace.dir, `.export-${randomUUID()}.${format}`);
    await inTurn(() => convert(take, path, { ...options, avatar, signal }));
    // An open file outlives its name, so nothing is left behind however the download ends.
    const file = await open(path).finally(() => rm(path));
    const { size } = await file.stat();
    const headers = {
      ...attachment(`${posix.basename(name)}.${format}`),
      "Content-Type": "application/octet-stream",
      "Content-Length": String(size),
    };
    if (signal.aborted || request.req.method === "HEAD")
      return file.close().then(() => request.body(null, 200, headers));
    return request.body(Readable.toWeb(file.createReadStream()) as ReadableStream, 200, headers);
  });
}
