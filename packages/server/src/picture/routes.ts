import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { STAGE_FILES, type StageFolder, shotRequestSchema } from "@mien/api";
import { listFiles, readBytes, throwExplained, unlessMissing, writeAtomically } from "@mien/files";
import { Hono } from "hono";
import { map, merge } from "rxjs";
import type { ServerContext } from "../context.ts";
import { overwriteQuerySchema, streamBody, validated } from "../http/requests.ts";
import { watchFolder } from "../workspace/watch.ts";

export function startPicture(context: ServerContext) {
  const { workspace, notifier } = context;
  const { direction } = context.stage;
  const watching = merge(
    ...(["backgrounds", "props"] as const).map((folder) =>
      watchFolder(workspace.folder(folder)).pipe(map(() => folder)),
    ),
  ).subscribe((folder) => notifier.changed(folder));
  const routes = new Hono()
    .route("/backgrounds", fileRoutes(context, "backgrounds"))
    .route("/props", fileRoutes(context, "props"))
    .put("/stage/shot", validated("json", shotRequestSchema), async (request) => {
      const { name, glide } = request.req.valid("json");
      await direction.showShot(name, glide);
      return request.json(direction.status());
    });
  return { routes, status: () => ({ stage: direction.status() }), close: () => watching.unsubscribe() };
}

function fileRoutes({ workspace, notifier, stage }: ServerContext, folder: StageFolder) {
  const { pattern, maxBytes } = STAGE_FILES[folder];
  const pathOf = (name: string, use?: "new"): string => stage.direction.files.locate(`${folder}/${name}`, use).path;
  const entryOf = async (name: string): Promise<{ name: string; bytes: number }[]> => {
    const stats = await unlessMissing(stat(join(workspace.folder(folder), name)));
    return stats ? [{ name, bytes: stats.size }] : [];
  };

  return new Hono()
    .get("/", async (request) => {
      const entries = await Promise.all((await listFiles(workspace.folder(folder), pattern)).map(entryOf));
      return request.json({ files: entries.flat() });
    })
    .get("/:name{.+}", async (request) => {
      const bytes = await readBytes(pathOf(request.req.param("name")), maxBytes);
      return request.body(bytes as Uint8Array<ArrayBuffer>, 200, { "Content-Type": "application/octet-stream" });
    })
    .put("/:name{.+}", validated("query", overwriteQuerySchema), async (request) => {
      const name = request.req.param("name");
      const receive = async (temporary: string): Promise<void> => {
        await writeFile(temporary, streamBody(request, maxBytes));
        await stage.worker.run("checkStageFile", temporary, { folder, subject: name });
      };
      await writeAtomically(pathOf(name, "new"), receive, request.req.valid("query"));
      notifier.changed(folder);
      return request.json({ name });
    })
    .delete("/:name{.+}", async (request) => {
      const path = pathOf(request.req.param("name"));
      await stat(path).catch(throwExplained(path));
      const trash = await workspace.discard([path]);
      notifier.changed(folder);
      return request.json({ trash });
    });
}
