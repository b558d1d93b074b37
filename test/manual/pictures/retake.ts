// Retakes the manual's pictures: all, or the groups that are named. Needs Chromium and ffmpeg, and for `blender`
// also Blender 4.2 or later and xvfb-run. They show only the built-in character and its demo.
import { blender } from "./blender.ts";
import { character } from "./character.ts";
import { looks } from "./looks.ts";
import { live, recording, takes } from "./studio.ts";

const GROUPS = { recording, live, takes, character, looks, blender };

const names = process.argv.slice(2);
for (const name of names.length > 0 ? names : Object.keys(GROUPS)) {
  if (!GROUPS[name]) throw new Error(`There is no group ${name}. Name any of ${Object.keys(GROUPS).join(", ")}.`);
  await GROUPS[name]();
}
