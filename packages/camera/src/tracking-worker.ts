import { MODEL_FILES } from "@mien/api";
import { oneLine, UserError } from "@mien/core";
import type { Methods } from "./worker.ts";

/** Fetches a model by its file's name. */
export type FetchModel = (file: string) => Promise<Pick<Response, "arrayBuffer">>;

/** The page's end of the worker that tracks and solves. It takes one call at a time, and ends with `signal`. */
export class TrackingWorker {
  // A classic worker, since MediaPipe loads its script anew for each task, which a module cannot.
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url));
  #reject: (error: unknown) => void = () => {};
  #ended: unknown = null;

  constructor(signal: AbortSignal) {
    const end = (reason: unknown): void => {
      this.#worker.terminate();
      this.#ended = reason;
      this.#reject(reason);
    };
    this.#worker.onerror = ({ message }) => end(failure(message ?? "its script did not load"));
    if (signal.aborted) end(signal.reason);
    signal.addEventListener("abort", () => end(signal.reason));
  }

  /** Loads MediaPipe, unless that could then report to Google. */
  async open(fetchModel: FetchModel, isLive: boolean): ReturnType<Methods["open"]> {
    if (!(await this.call("blocksReports"))) {
      throw new UserError("POLICY_MISSING", "Nothing on this page would block the tracker's usage reports.", {
        hint: "Let the proxy in front of Mien pass on its Content-Security-Policy header, or open the studio directly.",
      });
    }
    const [face, hands, pose] = await Promise.all(
      [MODEL_FILES.face, MODEL_FILES.hands, MODEL_FILES.pose].map(
        async (file) => new Uint8Array(await (await fetchModel(file)).arrayBuffer()),
      ),
    );
    return this.call("open", { face, hands, pose }, isLive);
  }

  call<Name extends keyof Methods>(method: Name, ...input: Parameters<Methods[Name]>): ReturnType<Methods[Name]> {
    return new Promise((resolve, reject) => {
      const frames = input.filter((value) => value instanceof VideoFrame);
      if (this.#ended) {
        for (const frame of frames) frame.close();
        return reject(this.#ended);
      }
      this.#reject = reject;
      this.#worker.onmessage = ({ data }) => ("fault" in data ? reject(failure(data.fault)) : resolve(data.result));
      this.#worker.postMessage([method, input], frames);
    }) as ReturnType<Methods[Name]>;
  }
}

function failure(reason: string): UserError {
  return new UserError("TRACKER_FAILED", `The tracker failed: ${oneLine(reason.split("\n")[0]).slice(0, 200)}`, {
    hint: "Try again, in a current Chrome or Edge with WebGL on. If you gave --models, check the files in that folder.",
  });
}
