import { existsSync } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { STAGE_FILES, type StageFolder, shotRequestSchema } from "@mien/api";
import { readBytes, throwExplained, writeAtomically } from "@mien/files";
import { propPath } from "@mien/settings";
import { Hono } from "hono";
import { map, merge } from "rxjs";
import type { ServerContext } from "../context.ts";
import { overwriteQuerySchema, streamBody, validated } from "../http/requests.ts";
import { listWithSizes } from "../workspace/file-sizes.ts";
import { watchFolder } from "../workspace/watch.ts";
import { isTakesCopy } from "./stage-files.ts";

export function startPicture(context: ServerContext) {
  const { workspace, notifier } = context;
  const { direction, worker } = context.stage;
  const watching = merge(
    ...(["backgrounds", "props"] as const).map((folder) =>
      watchFolder(workspace.folder(folder)).pipe(map(() => folder)),
    ),
  ).subscribe((folder) => notifier.changed(folder));
  const routes = new Hono()
    .route("/backgrounds", fileRoutes(context, "backgrounds"))
    .route("/props", fileRoutes(context, "props"))
    .get("/prop-sizes/:name{.+}", async (request) => {
      const file = propPath(request.req.param("name"));
      return request.json({ size: await worker.run("measureProp", direction.files.locate(file).path, file) });
    })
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

  return new Hono()
    .get("/", async (request) => {
      const files = await listWithSizes(workspace.folder(folder), pattern);
      return request.json({ files: files.filter(({ name }) => !isTakesCopy(`${folder}/${name}`)) });
    })
    .get("/:name{.+}", async (request) => {
      const bytes = await readBytes(pathOf(request.req.param("name")), maxBytes);
      return request.body(bytes as Uint8Array<ArrayBuffer>, 200, { "Content-Type": "application/octet-stream" });
    })
    .put("/:name{.+}", validated("query", overwriteQuerySchema), async (request) => {
      const name = request.req.param("name");
      const path = pathOf(name, "new");
      const { overwrite } = request.req.valid("query");
      const receive = async (temporary: string): Promise<void> => {
        await writeFile(temporary, streamBody(request, maxBytes));
        await stage.worker.run("checkStageFile", temporary, { folder, subject: name });
        if (overwrite && existsSync(path)) await workspace.keepCopy(path, folder);
      };
      await writeAtomically(path, receive, { overwrite });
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
