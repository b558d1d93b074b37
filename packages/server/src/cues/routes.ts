import type { CueAction } from "@mien/api";
import { quote, UserError, validate } from "@mien/core";
import { type Cue, cueDurationSchema, cueNameSchema, cueSchema, triggerSchema } from "@mien/settings";
import { Hono } from "hono";
import pLimit from "p-limit";
import * as z from "zod";
import type { ServerContext } from "../context.ts";
import { requireToken } from "../http/app.ts";
import { mergePatch, patchSchema, REQUEST, validated } from "../http/requests.ts";
import { LIBRARY_OF_KIND } from "../library/library.ts";
import { CueRunner, hasNewSubject } from "./cue-runner.ts";
import { Hotkeys } from "./hotkeys.ts";
import { listenForOsc } from "./osc.ts";
import { learnFace, startTriggers } from "./triggers.ts";

const fireSchema = z.strictObject({ duration: cueDurationSchema.optional(), expires: z.number().optional() });

/** In seconds. A page learns it from the list of cues, since a phone's own clock may be far off. */
const clock = (): number => Date.now() / 1000;

export async function startCues(context: ServerContext) {
  const runner = new CueRunner(context);
  const osc = await listenForOsc(context, runner);
  const hotkeys = new Hotkeys(context, runner);
  startTriggers(context, runner);

  const mayFire = requireToken(context.access, "cue", "control");
  const fire = (action: CueAction) =>
    new Hono().post("/", mayFire, validated("json", fireSchema), async (request) => {
      const name = request.req.param("name") ?? "";
      const { duration, expires = Infinity } = request.req.valid("json");
      // However late, the end of a hold is wanted.
      if (action !== "release" && clock() > expires) {
        throw new UserError("CUE_LATE", `The network was too slow, so ${quote(name)} was not fired.`, {
          hint: "Press it again.",
        });
      }
      return request.json(await runner.fire(name, action, duration));
    });
  const cueRoutes = new Hono()
    .get("/cues", mayFire, async (request) => {
      await runner.problems.settled;
      return request.json({ cues: runner.list(), now: clock() });
    })
    .get("/cues/:name/:action?", mayFire, (request) => {
      const { name } = runner.state(request.req.param("name") ?? "");
      throw new UserError("CUE_NEEDS_POST", `Opening this address does not fire ${quote(name)}.`, {
        hint: "Set the button or program that calls it to the method POST. Link previews and browsers send GET.",
      });
    })
    .route("/cues/:name", fire("press"))
    .route("/cues/:name/press", fire("press"))
    .route("/cues/:name/release", fire("release"))
    .route("/cues/:name/on", fire("on"))
    .route("/cues/:name/off", fire("off"))
    .route("/cues/:name/toggle", fire("toggle"));

  return {
    routes: definitionRoutes(context, runner),
    cueRoutes,
    status: () => ({ cues: runner.list(), osc: osc.status(), hotkeys: hotkeys.status() }),
    close() {
      hotkeys.close();
      runner.close();
      return osc.close();
    },
  };
}

const teachSchema = z.strictObject({ seconds: z.number().min(0.2).max(30).default(1) });
const defineQuerySchema = z.object({ overwrite: z.string().optional() });

function readName(name: unknown): string {
  return validate(cueNameSchema, name, { code: "NAME_INVALID", subject: "The name", hint: "Pick another." });
}

/** Makes, changes, teaches and removes cues. */
function definitionRoutes({ settings, show, performers, stage }: ServerContext, runner: CueRunner) {
  const inTurn = pLimit(1);
  const requireSubject = async ({ kind, asset, performer }: Cue): Promise<void> => {
    if (kind === "shot" || kind === "prop") stage.direction.require({ kind, asset });
    else await performers.get(performer).assets[LIBRARY_OF_KIND[kind]].get(asset);
  };

  const requireFree = (name: string): void => {
    if (!Object.hasOwn(settings.current.cues, name)) return;
    throw new UserError("CUE_EXISTS", `There is a cue ${quote(name)} already.`, { hint: "Pick another name." });
  };

  const change = async (name: string, newName: string, patch: object): Promise<Cue> => {
    const before = runner.get(name);
    if (newName !== name) requireFree(newName);
    const cue = validate(cueSchema, mergePatch(before, patch), REQUEST);
    if (hasNewSubject(before, cue)) await requireSubject(cue);
    await runner.redefine(name, before, newName === name ? cue : null, () =>
      settings.update((draft) => {
        const entries = Object.entries(draft.cues).map((entry) => (entry[0] === name ? [newName, cue] : entry));
        draft.cues = Object.fromEntries(entries);
      }),
    );
    return cue;
  };

  return new Hono()
    .put("/cues/:name", validated("json", cueSchema), validated("query", defineQuerySchema), async (request) => {
      const name = readName(request.req.param("name"));
      const cue = request.req.valid("json");
      await inTurn(async () => {
        if (request.req.valid("query").overwrite === "false") requireFree(name);
        await requireSubject(cue);
        const { cues } = settings.current;
        await runner.redefine(name, Object.hasOwn(cues, name) ? cues[name] : null, cue, () =>
          settings.update((draft) => {
            draft.cues[name] = cue;
          }),
        );
      });
      return request.json(cue);
    })
    .patch("/cues/:name", validated("json", patchSchema), async (request) => {
      const name = request.req.param("name");
      const { name: newName = name, ...patch } = request.req.valid("json");
      return request.json(await inTurn(change, name, readName(newName), patch));
    })
    .delete("/cues/:name", (request) =>
      inTurn(async () => {
        const name = request.req.param("name");
        const cue = runner.get(name);
        await runner.redefine(name, cue, null, () => settings.update((draft) => void delete draft.cues[name]));
        return request.json(cue);
      }),
    )
    .post("/cues/:name/teach", validated("json", teachSchema), async (request) => {
      const name = request.req.param("name");
      const { seconds } = request.req.valid("json");
      const face = await learnFace(show, runner.get(name).performer, seconds);
      await inTurn(() => {
        const trigger = triggerSchema.parse({ ...runner.get(name).trigger, face });
        settings.update((draft) => {
          draft.cues[name].trigger = trigger;
        });
      });
      return request.json(runner.get(name));
    });
}
