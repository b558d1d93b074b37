import { SOLVER_HELLO, Solver } from "@mien/landmarks";
import { readIngestMessage } from "@mien/protocol";
import { performLog } from "./performance.ts";

const FPS = 30;

/** The messages for each of a clip's pictures, from one solver. */
export function solveAll(pictures) {
  const solver = new Solver();
  return pictures.map((landmarks, index) => solver.solve(landmarks, index / FPS));
}

/** The frame that viewers see at each picture, once its messages have been through ingest's reader and the pipeline. */
export function performAll(pictures, otherEvents = []) {
  const { hello } = readIngestMessage(SOLVER_HELLO);
  const from = { performer: "main", source: "camera" };
  const events = solveAll(pictures).flatMap((messages, index) => [
    ...messages.map((message) => ({ ...readIngestMessage(message, hello), ...from, at: index / FPS })),
    { type: "tick", at: (index + 0.1) / FPS },
  ]);
  const source = {
    type: "source",
    at: 0,
    ...from,
    name: "",
    swapSides: false,
    kind: hello.kind,
    skeleton: hello.skeleton,
  };
  const frames = performLog([source, ...events, ...otherEvents]);
  return pictures.map((_, index) => frames.findLast(({ t }) => t < (index + 0.5) / FPS));
}
