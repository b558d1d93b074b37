import type { CameraStatus } from "@mien/api";
import { Hono } from "hono";
import * as z from "zod";
import type { ServerContext } from "../context.ts";
import { validated } from "../http/requests.ts";
import { ModelStore } from "./model-store.ts";

/** This is the only request that reaches the internet, so it must not be made by accident. */
const agreementSchema = z.strictObject({ agree: z.literal(true) });

/** Downloads and serves the camera's models. The camera itself is the studio's, and sends like any other source. */
export function startCamera({ workspace, options }: ServerContext) {
  const store = new ModelStore(workspace.dir, options);
  const routes = new Hono()
    .basePath("/camera/models")
    .get("/", async (request) => request.json(await store.describe()))
    .post("/", validated("json", agreementSchema), async (request) => {
      await store.download();
      return request.json(await store.describe());
    })
    .get("/:file", async (request) =>
      request.body(await store.read(request.req.param("file")), 200, {
        "Content-Type": "application/octet-stream",
      }),
    );
  return { routes, status: (): CameraStatus => ({ modelDownload: store.progress }), close: () => store.close() };
}
