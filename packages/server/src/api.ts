import type { LinkSets, Status } from "@mien/api";
import { validate } from "@mien/core";
import { Hono } from "hono";
import * as z from "zod";
import { TOKEN_SCOPES } from "./access.ts";
import { startAvatars } from "./avatars/routes.ts";
import { startBlender } from "./blender/routes.ts";
import { startBodyCalibration } from "./calibration/body.ts";
import { startFaceCalibration } from "./calibration/face.ts";
import { startCamera } from "./camera/routes.ts";
import { startClips } from "./clips/routes.ts";
import type { ServerContext } from "./context.ts";
import { startCues } from "./cues/routes.ts";
import { startPreview } from "./demo.ts";
import { createApp, requireToken } from "./http/app.ts";
import { serveAvatar } from "./http/pages.ts";
import { mergePatch, patchSchema, validated } from "./http/requests.ts";
import { layerRoutes } from "./layers/routes.ts";
import { startLibraries } from "./library/routes.ts";
import { startLiveSocket } from "./live-socket.ts";
import { discardPerformer } from "./performers/trash.ts";
import { startPicture } from "./picture/routes.ts";
import { startTicker } from "./show.ts";
import { startSources } from "./sources/index.ts";
import { startStream } from "./stream/index.ts";
import { startTakes } from "./takes/index.ts";
import { Studios } from "./takes/studios.ts";
import { trashRoutes } from "./workspace/trash-routes.ts";

interface Overview {
  status(): Status;
  links(): LinkSets;
}

/** Keeps a part, to close it with the server. Parts close in the opposite order, so each outlives those that use it. */
export type Own = <Part extends { close?(): unknown }>(part: Part) => Part;

type Features = Awaited<ReturnType<typeof startFeatures>>;

export async function startFeatures(context: ServerContext, own: Own, status: () => Status) {
  const { show, performers, settings, options } = context;
  // The stream subscribes first, so that a frame leaves before anything else looks at it.
  const stream = own(await startStream(context));
  show.frames.subscribe((frame) => performers.find(frame.performer)?.noteFrame(frame));
  const preview = own(startPreview(context));
  const studios = new Studios();
  const features = {
    stream,
    preview,
    live: startLiveSocket(context, preview.demo, studios, status),
    libraries: own(startLibraries(context)),
    clips: own(startClips(context)),
    camera: own(startCamera(context)),
    avatars: own(startAvatars(context)),
    picture: own(startPicture(context)),
    show: {
      status: () => ({
        raw: options.raw,
        performers: performers.list().map((performer) => performer.status()),
        unsaved: settings.failure?.toJSON() ?? null,
      }),
    },
    cues: own(await startCues(context)),
    face: startFaceCalibration(context),
    body: startBodyCalibration(context),
    takes: own(startTakes(context, studios)),
    sources: own(await startSources(context)),
  };
  own({ close: startTicker(() => show.log({ type: "tick" })) });
  return { ...features, blender: own(startBlender(context, features.takes.store)) };
}

/** The routes under `/api`, for Hono's typed client: `hc<Api>("http://127.0.0.1:7420/api")`. */
export type Api = ReturnType<typeof apiRoutes>;

function apiRoutes(context: ServerContext, features: Features, { status, links }: Overview) {
  const { access, notifier, settings, performers, workspace } = context;
  return new Hono()
    .route("/", features.cues.cueRoutes)
    .use(requireToken(access, "control"))
    .get("/status", (request) => request.json(status()))
    .get("/links", (request) => request.json(links()))
    .post("/tokens/:scope/rotate", async (request) => {
      const input = {
        code: "SCOPE_NOT_FOUND",
        subject: "The token's name",
        hint: `Name one of ${TOKEN_SCOPES.join(", ")}.`,
      };
      await workspace.lock.confirm();
      await access.rotate(validate(z.enum(TOKEN_SCOPES), request.req.param("scope"), input));
      notifier.changed("links");
      return request.json(links());
    })
    .get("/settings", (request) => request.json(settings.current))
    .patch("/settings", validated("json", patchSchema), (request) =>
      request.json(settings.edit(mergePatch(settings.current, request.req.valid("json")))),
    )
    .put("/performers/:performer", (request) =>
      request.json(performers.ensure(request.req.param("performer")).settings),
    )
    .delete("/performers/:performer", async (request) =>
      request.json({ trash: await discardPerformer(context, request.req.param("performer")) }),
    )
    .route("/", features.preview.routes)
    .route("/", features.libraries.routes)
    .route("/", trashRoutes(context))
    .route("/", features.clips.routes)
    .route("/", features.camera.routes)
    .route("/", features.avatars.routes)
    .route("/", features.picture.routes)
    .route("/", layerRoutes(context))
    .route("/", features.cues.routes)
    .route("/", features.face.routes)
    .route("/", features.body.routes)
    .route("/", features.takes.routes)
    .route("/", features.blender.routes)
    .route("/", features.sources.routes);
}

/** Every HTTP route of the server, each behind its token. */
export function createRoutes(context: ServerContext, features: Features, overview: Overview): Hono {
  const { access, notifier, settings, stage } = context;
  // The workspace's path usually holds the user's name.
  const redact = (text: string, token: string): string =>
    access.accepts("control", token) ? text : text.replaceAll(context.workspace.dir, "…");
  return createApp(notifier.fail, redact)
    .get("/", (request) => request.redirect(`studio/${new URL(request.req.url).search}`))
    .get(
      "/avatars/:hash",
      requireToken(access, "view"),
      serveAvatar((hash) => stage.file(hash)),
    )
    .use("/api/*", async (request, next) => {
      request.header("Cache-Control", "no-store");
      const { revision } = settings;
      await next();
      if (request.req.method === "GET" || request.error) return;
      notifier.requests.next();
      // Success means that the change would survive a crash.
      if (settings.revision !== revision) await settings.saved();
    })
    .route("/api", apiRoutes(context, features, overview));
}
