import wasmLoaderPath from "@mediapipe/tasks-vision/vision_wasm_internal.js?url";
import wasmBinaryPath from "@mediapipe/tasks-vision/vision_wasm_internal.wasm?url";
import { messageOf } from "@mien/core";
import { SOLVER_HELLO, Solver } from "@mien/landmarks";
import type { TaskName } from "./task-names.ts";
import type { Models } from "./tracking/tasks.ts";
import { Tracker } from "./tracking/tracker.ts";

const solver = new Solver();
let tracker: Tracker;

const METHODS = {
  async open(models: Models, isLive: boolean) {
    tracker = await Tracker.open({ wasmLoaderPath, wasmBinaryPath }, models, isLive);
    return { hello: SOLVER_HELLO, onGpu: tracker.onGpu };
  },

  /** A worker's policy comes with its own script, and a proxy in front of Mien may have changed it. */
  async blocksReports() {
    const { headers } = await fetch(location.href, { method: "HEAD" });
    return /connect-src 'self'( (wss?|blob|data):)*(;|,|$)/.test(headers.get("Content-Security-Policy") ?? "");
  },

  async track(frame: VideoFrame, t: number, wanted?: readonly TaskName[]) {
    try {
      const landmarks = tracker.track(frame, t, wanted);
      return { landmarks, messages: solver.solve(landmarks, t) };
    } finally {
      frame.close();
    }
  },

  /** A hidden page's timers are slowed down, and its worker's are not. */
  pause: (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms)),
};

export type Methods = typeof METHODS;

self.onmessage = async ({ data: [method, input] }: MessageEvent<[keyof Methods, never[]]>) => {
  try {
    postMessage({ result: await Reflect.apply(METHODS[method], null, input) });
  } catch (error) {
    postMessage({ fault: messageOf(error) });
  }
};
