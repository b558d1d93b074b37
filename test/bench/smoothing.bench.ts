// Smoothing lag at equal jitter, against the 1€ filter in its authors' own package. Nothing here is timed.

import { FACE_UNITS } from "@mien/core";
import { OneEuroFilter } from "1eurofilter";
import { classify, measure, REPORTED_TAKES, smoothedByMien, TUNING_TAKES } from "../face/smoothing-measures.ts";
import { faceCaptureEvents } from "../support/face-captures.ts";
import { report } from "./report.ts";

const MOST_JITTER = 0.33;
const MOST_SLOW_ROUGHNESS = 0.95;

const GRID = [0.3, 1, 2, 3].flatMap((cutoff) =>
  [2, 5, 10, 20, 40, 80].flatMap((beta) => [1, 3, 10, 30].map((derivativeCutoff) => [cutoff, beta, derivativeCutoff])),
);

const oneEuro = (setting) => (take) => {
  const filters = FACE_UNITS.map(() => new OneEuroFilter(60, ...setting));
  return take.inputs.map((face, k) => face.map((value, unit) => filters[unit].filter(value, take.times[k])));
};

const describe = ({ lag, jitter, slow }) =>
  `${(1000 * lag).toFixed(2)} ms at jitter ${jitter.toFixed(3)}, slow motion ${slow.toFixed(3)}`;

for (const [names, title, target] of [
  [REPORTED_TAKES, "takes that Mien was not tuned on", "≥ 4× less"],
  [TUNING_TAKES, "the takes that it was tuned on"],
]) {
  const takes = await Promise.all(names.map(async (name) => classify(await faceCaptureEvents(name))));
  const mien = measure(takes, smoothedByMien);
  // The peer gets its best setting for the very takes that it is measured on.
  const [peer] = GRID.map((setting) => ({ setting, ...measure(takes, oneEuro(setting)) }))
    .filter(({ jitter }) => jitter <= MOST_JITTER)
    .sort((a, b) => a.lag - b.lag);
  report({
    what: `Smoothing lag at equal jitter, on ${title}`,
    mien: describe(mien),
    peer: `${describe(peer)} (1€ filter: cut-off, beta and derivative cut-off ${peer.setting.join(", ")})`,
    result: `${(peer.lag / mien.lag).toFixed(2)}× less`,
    target,
    met: peer.lag / mien.lag >= 4 && mien.jitter <= MOST_JITTER && mien.slow <= MOST_SLOW_ROUGHNESS,
  });
}
