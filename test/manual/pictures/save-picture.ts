import { execFileSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { outputPath, ROOT } from "../../support/paths.ts";

/** Saves PNGs as one small WebP, which moves if there are several. The middle one is also left in test/output. */
export function savePicture(name, pngs, { fps = 1, quality = 80 } = {}) {
  const path = join(ROOT, "docs", "images", `${name}.webp`);
  const input = `-y -loglevel error -f image2pipe -framerate ${fps} -i -`;
  const output = `-c:v ${pngs.length > 1 ? "libwebp_anim -loop 0" : "libwebp"} -pix_fmt bgra -quality ${quality}`;
  execFileSync("ffmpeg", [...`${input} ${output}`.split(" "), path], { input: Buffer.concat(pngs) });
  writeFileSync(outputPath("manual", `${name}.png`), pngs[pngs.length >> 1]);
  console.log(`${path}: ${Math.round(statSync(path).size / 1024)} kB`);
}
