import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { convert } from "@mien/formats";
import { expect, test } from "vitest";
import { canonicalModel, puppet } from "../avatars/models.ts";
import { playBvh } from "../support/body-bvh-judge.ts";
import { temporaryFolder } from "../support/server.ts";

const LEANS = [
  [0, 0, 0],
  [0.08, 0, 0],
  [0, 0, 0.08],
];

test("an exported BVH leans as an avatar does", async () => {
  const folder = temporaryFolder();
  const [input, output] = [join(folder, "in.jsonl"), join(folder, "out.bvh")];
  const lines = LEANS.map((headPosition, frame) =>
    JSON.stringify({ type: "face", t: frame / 60, blendShapes: {}, headPosition }),
  );
  writeFileSync(input, lines.join("\n"));
  await convert(input, output, {});
  const exported = playBvh(readFileSync(output, "utf8"));

  const figure = puppet(canonicalModel());
  for (const [frame, headPosition] of LEANS.entries()) {
    figure.show({ t: frame / 60, headPosition });
    const shown = figure.at("head").sub(figure.at("pelvis"));
    expect(exported[frame].head.clone().sub(exported[frame].pelvis).distanceTo(shown)).toBeLessThan(0.001);
  }
  expect(exported[1].head.x - exported[0].head.x).toBeGreaterThan(0.06);
});
