import { keepRequestSchema, markerSchema, performOverRequestSchema, recordRequestSchema } from "@mien/api";
import { Hono } from "hono";
import type { ServerContext } from "../context.ts";
import { validated } from "../http/requests.ts";
import { JobWorker } from "../worker/job-worker.ts";
import { Air } from "./air.ts";
import { combineRoute } from "./combine-route.ts";
import { editRoutes } from "./edit-routes.ts";
import { exportRoute } from "./export-route.ts";
import { importRoute } from "./import-route.ts";
import { playbackRoutes } from "./playback-routes.ts";
import { Recorder } from "./recorder.ts";
import { retuneRoute } from "./retune-route.ts";
import { RollingBuffer } from "./rolling-buffer.ts";
import { snapshotRoute } from "./snapshot-route.ts";
import type { Studios } from "./studios.ts";
import { audioRoute, browseRoutes } from "./take-routes.ts";
import { TakeStore, withoutExtension } from "./take-store.ts";
import { Microphone } from "./voice.ts";

export function startTakes(context: ServerContext, studios: Studios) {
  const worker = new JobWorker(context.options.assets);
  const store = new TakeStore(context.workspace.folder("takes"), worker);
  const buffer = new RollingBuffer(context.show);
  const air = new Air(context, store, studios, worker);
  const recorder = new Recorder(context, buffer, store, air, worker);
  const microphone = new Microphone(context, buffer);

  return {
    store,
    routes: new Hono()
      .route("/", recordRoutes(recorder))
      .route("/", browseRoutes(context, store, worker, recorder))
      .route("/", editRoutes(context, store, recorder, air))
      .route("/", audioRoute(store))
      .route("/", exportRoute(context, store, worker, recorder))
      .route("/", importRoute(context, store, worker))
      .route("/", combineRoute(context, store, worker))
      .route("/", retuneRoute(context, store, worker))
      .route("/", snapshotRoute(context, store, worker))
      .route("/", playbackRoutes(context, air, recorder)),
    sockets: [microphone.route],
    status: () => ({
      recording: { ...recorder.status(), voice: microphone.connected },
      playback: air.players().map(({ status }) => status),
    }),
    async close() {
      await recorder.close();
      buffer.close();
      await worker.close();
    },
  };
}

const markerRequestSchema = markerSchema.omit({ t: true });

function recordRoutes(recorder: Recorder) {
  return new Hono()
    .post("/record/start", validated("json", recordRequestSchema), async (request) => {
      return request.json(await recorder.start(request.req.valid("json")));
    })
    .post("/record/over", validated("json", performOverRequestSchema), async (request) => {
      const { name, slate, countIn, ...over } = request.req.valid("json");
      const naming = { name: name ?? (slate === undefined ? `${withoutExtension(over.take)}-over` : undefined), slate };
      return request.json(await recorder.start({ ...naming, countIn }, over));
    })
    .post("/record/stop", async (request) =>
      request.json((await recorder.stop()) ?? { name: null, path: null, warnings: [] as string[] }),
    )
    .post("/record/marker", validated("json", markerRequestSchema), async (request) => {
      const { label } = request.req.valid("json");
      return request.json(await recorder.mark(label));
    })
    .post("/record/keep", validated("json", keepRequestSchema), async (request) => {
      return request.json(await recorder.keepLastMinute(request.req.valid("json")));
    });
}
