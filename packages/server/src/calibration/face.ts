import { CALIBRATION_STEPS, type CalibrationStep, type FaceCaptureStatus, type SidesVerdict } from "@mien/api";
import { FACE_REGIONS, partHolds, quote, UserError } from "@mien/core";
import type { SourceEvent } from "@mien/events";
import {
  findMovedUnits,
  findRestlessUnit,
  judgeSides,
  type MeasuredFace,
  measureNeutral,
  measureRange,
} from "@mien/pipeline";
import { type FaceCalibration, removeCalibration, storeCalibration } from "@mien/settings";
import { Hono } from "hono";
import { filter, map, take, throwError, timeout } from "rxjs";
import * as z from "zod";
import type { ServerContext } from "../context.ts";
import { validated } from "../http/requests.ts";
import type { FaceProgress } from "../performers/capture.ts";
import type { Performer } from "../performers/performer.ts";
import type { Show } from "../show.ts";
import { framesOfSource, type MeasuredFrame, sourceChoiceSchema } from "./source-frames.ts";

const captureSchema = (usual: number) =>
  z.strictObject({ seconds: z.number().min(0.2).max(10).default(usual), ...sourceChoiceSchema.shape });

const PATIENCE_SECONDS = 3;
/** Time without a face does not count toward a step, beyond this many seconds. */
const LONGEST_FRAME = 0.1;
/** The share of a guided step that goes on reading its prompt and letting go of the last face. */
const REACTION = 1 / 3;

/** Calibrates performers' faces from their live frames. */
export function startFaceCalibration({ performers, show, notifier }: ServerContext) {
  const routes = new Hono()
    .basePath("/performers/:performer/face")
    .post("/neutral", validated("json", captureSchema(1.5)), async (request) => {
      const performer = performers.get(request.req.param("performer"));
      const { source, steps } = await captureFaces(show, performer, "neutral", request.req.valid("json"));
      const calibration = { ...calibrateNeutral(steps[0], performer.faceCalibration(source)), source: source.source };
      performer.update(({ face }) => storeCalibration(face, calibration));
      return request.json({ calibration });
    })
    .post("/range", validated("json", captureSchema(3)), async (request) => {
      const performer = performers.get(request.req.param("performer"));
      const {
        source: { source },
        steps,
      } = await captureFaces(show, performer, "range", request.req.valid("json"));
      const { calibration: measured, sides } = calibrateRange(steps);
      const calibration = { ...measured, source };
      performer.update(({ face }) => storeCalibration(face, calibration));
      if (sides === "swapped") {
        notifier.notify("warning", {
          code: "SIDES_SWAPPED",
          message: `The phone of ${quote(performer.name)} sends left as right.`,
          hint: "Swap its sides in the studio, or turn mirroring off in the app and calibrate again.",
        });
      }
      return request.json({ calibration, sides, source });
    })
    .delete("/capture", (request) => {
      performers.get(request.req.param("performer")).faceCapture.cancel();
      return request.json({});
    })
    .delete("/calibration", validated("query", sourceChoiceSchema), (request) => {
      const { source } = request.req.valid("query");
      performers.get(request.req.param("performer")).update(({ face }) => removeCalibration(face, source));
      return request.json({});
    });

  return { routes, status: () => ({ faceCaptures: performers.list().flatMap(captureStatus) }) };
}

function captureStatus({ name, faceCapture }: Performer): FaceCaptureStatus[] {
  if (!faceCapture.progress) return [];
  const { kind, position } = faceCapture.progress;
  const step = Math.floor(position);
  return [{ performer: name, kind, step, prompt: CALIBRATION_STEPS[step].prompt, progress: position - step }];
}

/** The uncalibrated faces of each step. A step lasts for `seconds` of tracked face, so it waits for one that is briefly lost. */
function captureFaces(
  show: Show,
  performer: Performer,
  kind: FaceProgress["kind"],
  { seconds, source }: { seconds: number; source?: string },
): Promise<{ source: SourceEvent; steps: MeasuredFace[][] }> {
  const { name, faceCapture } = performer;
  const progress = { kind, position: 0 };
  const steps = CALIBRATION_STEPS.slice(0, kind === "neutral" ? 1 : undefined).map((): MeasuredFace[] => []);
  let previous: MeasuredFrame | null = null;
  const collect = (measured: MeasuredFrame): boolean => {
    const { t, face, head, headPosition } = measured.frame;
    const step = Math.floor(progress.position);
    steps[step].push({ units: face, head, headPosition });
    if (previous) progress.position += Math.min(t - previous.frame.t, LONGEST_FRAME) / seconds;
    previous = measured;
    if (kind === "range" && progress.position >= step + 1) checkStep(steps, CALIBRATION_STEPS[step].id);
    return progress.position >= steps.length;
  };
  const noFace = (): UserError =>
    previous
      ? new UserError("NO_FACE", `${quote(previous.source.name)} stopped tracking the face during the calibration.`, {
          hint: "Nothing was changed. Face the camera or phone that has your face now, and calibrate again.",
        })
      : new UserError("NO_FACE", `No face was tracked for ${quote(source ?? name)} in ${PATIENCE_SECONDS} seconds.`, {
          hint: "Nothing was changed. Connect a camera or a phone, face it, and calibrate again.",
        });
  return faceCapture.run(
    progress,
    framesOfSource(show, performer, { type: "face", parts: FACE_REGIONS, source }).pipe(
      timeout({ each: 1000 * PATIENCE_SECONDS, with: () => throwError(noFace) }),
      filter(collect),
      take(1),
      map(({ source }) => ({ source, steps })),
    ),
  );
}

function calibrateNeutral(faces: MeasuredFace[], earlier: FaceCalibration | null): FaceCalibration {
  const restless = findRestlessUnit(faces);
  if (!restless) return measureNeutral(faces, earlier);
  throw new UserError("FACE_NOT_STILL", `The face was not at rest: ${restless} kept moving.`, {
    hint: "Nothing was changed. Relax, stay silent, and calibrate again.",
  });
}

const unitsOf = (faces: MeasuredFace[]): Float32Array[] => faces.map(({ units }) => units);

/** `steps` holds the faces of each of `CALIBRATION_STEPS`. */
function heldIn(steps: MeasuredFace[][], id: CalibrationStep["id"]): MeasuredFace[] {
  const faces = steps[CALIBRATION_STEPS.findIndex((step) => step.id === id)];
  return faces.slice(Math.floor(REACTION * faces.length));
}

/** Refuses a guided capture as soon as a step shows that it cannot succeed. */
function checkStep(steps: MeasuredFace[][], ended: CalibrationStep["id"]): void {
  const isLast = ended === CALIBRATION_STEPS.at(-1)?.id;
  if (ended !== "rest" && ended !== "wink" && !isLast) return;
  const neutral = calibrateNeutral(heldIn(steps, "rest"), null);
  if (ended === "rest") return;
  // A face that follows no prompt still blinks and glances.
  const moved = findMovedUnits(unitsOf(steps.flat()), neutral).filter((unit) => !isLast || !partHolds("eye", unit));
  if (moved.length > 0) return;
  throw new UserError("FACE_NOT_MOVING", "The face did not follow the prompts, so there is no range to save.", {
    hint: "Nothing was changed. Check that the meters move with your face, then make each face as far as it goes.",
  });
}

function calibrateRange(steps: MeasuredFace[][]): { calibration: FaceCalibration; sides: SidesVerdict } {
  const calibration = measureRange(unitsOf(steps.flat()), calibrateNeutral(heldIn(steps, "rest"), null));
  const sided = [...heldIn(steps, "wink"), ...heldIn(steps, "mouth-left")];
  return { calibration, sides: judgeSides(unitsOf(sided), calibration) };
}
