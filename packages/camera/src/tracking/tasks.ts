import { FaceLandmarker, HandLandmarker, PoseLandmarker } from "@mediapipe/tasks-vision";
import type { TaskName } from "../task-names.ts";

/** The contents of each task's model file. */
export type Models = Record<TaskName, Uint8Array>;

/** The addresses of MediaPipe's WebAssembly and of the script that loads it. */
export interface Runtime {
  wasmLoaderPath: string;
  wasmBinaryPath: string;
}

/** Runs a task on the next picture of a video, at `t` seconds. */
export type Detect<Result> = (canvas: OffscreenCanvas, t: number) => Result;

function detectWith<Result>(task: { detectForVideo(canvas: OffscreenCanvas, ms: number): Result }): Detect<Result> {
  let ms = 0;
  return (canvas, t) => {
    // A task refuses a time that it has had, and may be asked twice about one picture.
    ms = Math.max(ms + 1, Math.round(1000 * t));
    return task.detectForVideo(canvas, ms);
  };
}

/** A task that loses its subject searches only on the next picture, so this shows it the same one again. */
function retrying<Result>(detect: Detect<Result>, countOf: (result: Result) => number): Detect<Result> {
  let wasFound = false;
  return (canvas, t) => {
    let result = detect(canvas, t);
    if (wasFound && countOf(result) === 0) result = detect(canvas, t);
    wasFound = countOf(result) > 0;
    return result;
  };
}

/** One hand task for each hand: a task for two runs its costly detector on every picture that shows only one. */
export async function openTasks(runtime: Runtime, models: Models, onGpu: boolean) {
  const optionsFor = (name: TaskName) =>
    ({
      baseOptions: { modelAssetBuffer: models[name], delegate: onGpu ? "GPU" : "CPU" },
      runningMode: "VIDEO",
    }) as const;
  const openHand = async () => detectWith(await HandLandmarker.createFromOptions(runtime, optionsFor("hands")));
  const face = await FaceLandmarker.createFromOptions(runtime, { ...optionsFor("face"), outputFaceBlendshapes: true });
  const pose = await PoseLandmarker.createFromOptions(runtime, optionsFor("pose"));
  return {
    face: retrying(detectWith(face), ({ faceLandmarks }) => faceLandmarks.length),
    hands: [await openHand(), await openHand()],
    pose: retrying(detectWith(pose), ({ landmarks }) => landmarks.length),
  };
}

export type Tasks = Awaited<ReturnType<typeof openTasks>>;

/** A browser with no GPU emulates one, which is several times slower than the tasks' own CPU code. */
export function hasGpu(): boolean {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  if (!gl) return false;
  const renderer = gl.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return !/swiftshader|llvmpipe|softpipe|software|basic render/i.test(renderer);
}
