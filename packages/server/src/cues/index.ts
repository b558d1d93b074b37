import { validate } from "@mien/core";
import { CUE_ACTIONS, type CueAction, type CuesStatus, cueNameSchema, cueSchema, triggerSchema } from "@mien/protocol";
import { Hono } from "hono";
import * as z from "zod";
import type { Feature, ServerContext } from "../context.ts";
import { readJson } from "../http/requests.ts";
import type { LayerStack } from "../layers/layer-stack.ts";
import { requirePerformer } from "../performers.ts";
import { CueBoard } from "./cue-board.ts";
import { listenForOsc } from "./osc.ts";
import { learnFace, startTriggers } from "./triggers.ts";

const fireSchema = z.strictObject({ duration: cueSchema.shape.duration.unwrap().optional() });
const teachSchema = z.strictObject({ seconds: z.number().min(0.2).max(30).default(1) });
const LIBRARY_OF_KIND = { expression: "expressions", pose: "poses", mix: "mixes" } as const;

export async function startCues(context: ServerContext, stack: LayerStack): Promise<Feature<CuesStatus>> {
  const { settings, libraries, show } = context;
  const board = new CueBoard(context, stack);
  const osc = await listenForOsc(context, board);
  startTriggers(context, board);

  const cueRoutes = new Hono()
    .get("/cues", (request) => request.json({ cues: board.list() }))
    .on("POST", ["/cues/:name", ...CUE_ACTIONS.map((action) => `/cues/:name/:action{${action}}`)], async (request) => {
      const { name, action = "press" } = request.req.param() as { name: string; action?: CueAction };
      const { duration } = await readJson(request, fireSchema);
      return request.json(await board.fire(name, action, duration));
    });

  const routes = new Hono()
    .put("/cues/:name", async (request) => {
      const name = validate(cueNameSchema, request.req.param("name"), {
        code: "NAME_INVALID",
        subject: "The name",
        hint: "Pick another.",
      });
      const cue = await readJson(request, cueSchema);
      requirePerformer(settings, cue.performer);
      await libraries[LIBRARY_OF_KIND[cue.kind]].get(cue.asset);
      await board.turnOff(name);
      settings.update((draft) => {
        draft.cues[name] = cue;
      });
      return request.json(cue);
    })
    .delete("/cues/:name", async (request) => {
      const name = request.req.param("name");
      const cue = board.get(name);
      await board.turnOff(name);
      settings.update((draft) => void delete draft.cues[name]);
      return request.json(cue);
    })
    .post("/cues/:name/teach", async (request) => {
      const name = request.req.param("name");
      const { seconds } = await readJson(request, teachSchema);
      const face = await learnFace(show, board.get(name).performer, seconds);
      const cue = board.get(name);
      settings.update((draft) => {
        draft.cues[name].trigger = triggerSchema.parse({ ...cue.trigger, face });
      });
      return request.json(board.get(name));
    });

  return {
    routes,
    cueRoutes,
    status: () => ({ cues: board.list(), osc: osc.status() }),
    close() {
      board.close();
      return osc.close();
    },
  };
}
