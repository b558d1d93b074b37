import { createReadStream } from "node:fs";
import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { Readable } from "node:stream";
import { convert, OUTPUT_FORMATS } from "@mien/formats";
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
    const take = await shelf.open(name);
    const { format, ...options } = readQuery(request, exportQuerySchema);
    const avatar = format === "glb" ? context.stage.outfit(take.performer(options.performer)).path : undefined;

    const folder = await mkdtemp(join(tmpdir(), "mien-export-"));
    const cleanUp = (): Promise<void> => rm(folder, { recursive: true, force: true }).catch(context.bulletin.fail);
    try {
      const path = join(folder, `export.${format}`);
      await inTurn(() => convert(take.path, path, { ...options, avatar, signal: request.req.raw.signal }));
      const { size } = await stat(path);
      return request.body(Readable.toWeb(createReadStream(path).on("close", cleanUp)) as ReadableStream, 200, {
        ...attachment(`${posix.basename(name)}.${format}`),
        "Content-Type": "application/octet-stream",
        "Content-Length": String(size),
      });
    } catch (error) {
      await cleanUp();
      throw error;
    }
  });
}
