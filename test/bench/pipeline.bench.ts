// The whole performance function on a real face take, looped for an hour, under 8 layers.
import { faceToWeights } from "@mien/core";
import { measureNeutral, perform } from "@mien/pipeline";
import { Subject } from "rxjs";
import { loadFaceCapture } from "../support/face-captures.ts";
import { faceLayer, layerEvent, settingsEvent } from "../support/performance.ts";
import { report } from "./report.ts";

const FRAMES = 3600 * 60;
const faces = await loadFaceCapture("speech-with-head");

function microsecondsAFrame(settings, performerCount) {
  const events = new Subject();
  let count = 0;
  events.pipe(perform()).subscribe(() => count++);
  const performers = Array.from({ length: performerCount }, (_, k) => `performer ${k}`);
  const layers = Array.from({ length: 8 }, (_, k) =>
    faceLayer(`layer ${k}`, faceToWeights(faces[100 * k].units), { weight: 0.1 }),
  );
  for (const performer of performers) {
    for (const event of [settingsEvent(settings), ...layers.map((layer) => layerEvent(0, layer))])
      events.next({ ...event, performer });
  }
  const start = performance.now();
  for (let k = 0; k < FRAMES / performerCount; k++) {
    const at = k / 60;
    const { units, head } = faces[k % faces.length];
    const frame = { t: at, tracked: true, units, head, headPosition: null };
    for (const performer of performers) events.next({ type: "face", at, performer, source: performer, frame });
    events.next({ type: "tick", at: at + 0.008 });
  }
  return (1000 * (performance.now() - start)) / count;
}

const calibrated = { mirror: true, face: { calibration: measureNeutral(faces.slice(0, 60)), linkBlinks: true } };
for (const [title, settings, performerCount] of [
  ["default settings", {}, 1],
  ["calibrated, linked and mirrored", calibrated, 1],
  ["default settings, 32 performers", {}, 32],
]) {
  const cost = microsecondsAFrame(settings, performerCount);
  report({
    what: `The performance function on an hour of face frames, ${title}`,
    mien: `${cost.toFixed(2)} µs a frame, ${Math.round(1e6 / 60 / cost / performerCount)}× real time`,
  });
}
