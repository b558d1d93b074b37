import { existsSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { countOf, oneLine, UserError } from "@mien/core";
import type { ConvertOptions, SecondMotion } from "@mien/formats";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { VideoFlags } from "../draw-video.ts";
import { modelsOption, parseSeconds } from "../options.ts";
import { printProblem, printWarning, withProgressBar } from "../terminal.ts";

export function addConvertCommand(program: Command): void {
  program
    .command("convert")
    .description("convert a take or a capture to another format, by extension")
    .usage("[options] <in> <out>, or <in...> --into <dir> --format <extension>")
    .argument(
      "<in>",
      "a take (.mcap or .mien), Live Link Face .csv, take folder or .zip, Face Cap .txt, .jsonl, .bvh, .fbx, .vrma, a .wav to lip-sync, or a video to track",
    )
    .argument(
      "[out...]",
      "a .mcap, .csv, .jsonl, .bvh, .vrma or .glb, a .mien for web pages, a .wav for a take's audio, or an .mp4, .webm or .png",
    )
    .option("--fps <rate>", "resample, to a rate such as 30, 23.976 or 24000/1001")
    .option("--from <seconds>", "start here", parseSeconds)
    .option("--until <seconds>", "end here", parseSeconds)
    .option("--avatar <file>", "the GLB, glTF or VRM to animate (default: the built-in character)")
    .option("--performer <name>", "whose motion, in a file with several")
    .option(
      "--with <file>",
      "take the parts that the input lacks from this file; FILE@1.5 starts it later",
      parseSecond,
    )
    .option("--only <parts>", "key only these: face, head, body, hands, or any mask part", parseParts)
    .option("--reduce", "keep only the keys of a GLB or VRMA that it needs to stay within 0.01 and 0.25°")
    .option("--animation-only", "leave the avatar's geometry and textures out of a GLB")
    .option("--into <dir>", "convert every file that is named, or is in a named folder, into this folder")
    .option("--format <extension>", "the format for --into, such as glb")
    .option(
      "--smooth",
      "give a capture what a live source gets: blinks that close, smoothing, correction and planted feet",
    )
    .option("--raw", "re-run a take from its source values and layers alone")
    .option("--no-cues", "re-run a take without its layers")
    .option("--no-life", "leave out the swaying of a performer who has only a face")
    .option("--no-voice", "leave the sound out of a .mien or a video")
    .option("--size <pixels>", "a video's or PNG's width and height, such as 1080x1920 (default: 1920x1080)")
    .option("--shot <name>", "draw all of it in this shot: face, bust, full or a saved one")
    .option("--look <name>", "draw it in this look, or with current as the workspace's stage is now")
    .option("--background <colour>", "draw it on this colour, such as #00ff00")
    .addOption(new Option("--transparent", "leave the background out of a WebM or PNG").conflicts("background"))
    .option("--wear <performer=file>", "draw one performer in this avatar; may be repeated", parseWear)
    .option(
      "--dir <dir>",
      "the workspace whose avatars, stage and camera models are used (default: the one that holds the take)",
    )
    .addOption(modelsOption())
    .option("--force", "replace the output if it exists")
    .action(run);
}

type Options = ConvertOptions & VideoFlags;
type Flags = Omit<Options, "fps"> & { fps?: string; into?: string; format?: string };

function parseParts(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((part) => part.trim())];
}

const VIDEO_FLAGS = ["size", "shot", "look", "background", "transparent", "wear", "dir"] as const;

function parseWear(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, performer, file] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (file === undefined) throw new InvalidArgumentError("Give a performer and a file, such as guest=guest.vrm.");
  return { ...earlier, [performer]: file };
}

/** A file may have an @ in its own name. */
function parseSecond(text: string): SecondMotion {
  const [, path, sign, seconds] = /^(.+)@([-+]?)([\d.,:]+s?)$/s.exec(text) ?? [];
  if (path === undefined || existsSync(text)) return { path: text };
  return { path, offset: (sign === "-" ? -1 : 1) * parseSeconds(seconds) };
}

const MAX_NAMED = 5;

async function run(first: string, rest: string[], { into, format, ...flags }: Flags): Promise<void> {
  const { OUTPUT_FORMATS, parseFrameRate, VIDEO_FORMATS } = await import("../motion-files.ts");
  const options = { ...flags, batch: {}, fps: flags.fps === undefined ? undefined : parseFrameRate(flags.fps) };
  if (into === undefined && format === undefined && rest.length === 1) return convertFile(first, rest[0], options);
  if (into === undefined || format === undefined) {
    throw new UserError("ARGUMENTS_INVALID", "Give one input and one output, or inputs with --into and --format.", {
      hint: "For example: mien convert a.csv a.glb, or mien convert a.csv b.csv --into out --format glb.",
    });
  }
  const formats = [...OUTPUT_FORMATS, ...VIDEO_FORMATS];
  const extension = formats.find((name) => name === format.toLowerCase().replace(/^\./, ""));
  if (!extension) {
    throw new UserError("FORMAT_UNKNOWN", `Mien writes no format called ${format}.`, {
      hint: `Use one of ${formats.join(", ")}.`,
    });
  }
  const inputs = await (await import("../find-inputs.ts")).findInputs([first, ...rest]);
  const pairs = outputsFor(inputs, into, extension);
  const failed: string[] = [];
  const told = new Set<string>();
  for (const [input, output] of pairs) {
    await convertFile(input, output, options, `${input}: `).catch((error) => {
      if (!(error instanceof UserError)) throw error;
      // A fault in an option, such as the avatar, is the same for every file.
      if (!told.has(error.message)) printProblem(error);
      told.add(error.message);
      failed.push(input);
    });
  }
  if (failed.length === 0) return;
  process.exitCode = 1;
  // Among many lines, a failure has scrolled out of sight by now.
  const named = failed.slice(0, MAX_NAMED).join(", ") + (failed.length > MAX_NAMED ? " and others" : "");
  if (pairs.length > 1)
    console.error(oneLine(`${failed.length} of ${pairs.length} files failed, as told above: ${named}.`));
}

/** Refuses, before anything is written, an output that would replace another or one of the other inputs. */
function outputsFor(inputs: string[], folder: string, extension: string): [input: string, output: string][] {
  const keyOf = (path: string): string => resolve(path).normalize().toLowerCase();
  const owners = new Map(inputs.map((input) => [keyOf(input), input]));
  return [...new Set(inputs)].map((input) => {
    const output = join(folder, `${parse(resolve(input)).name}.${extension}`);
    const owner = owners.get(keyOf(output)) ?? input;
    owners.set(keyOf(output), owner);
    if (owner === input) return [input, output];
    throw new UserError("OUTPUTS_COLLIDE", `${owner} and ${input} would both be ${output}.`, {
      hint: "Rename one of them, or convert them into different folders.",
    });
  });
}

async function convertFile(input: string, output: string, options: Options, prefix = ""): Promise<void> {
  const { convert, isVideoFile, VIDEO_FORMATS } = await import("../motion-files.ts");
  const format = VIDEO_FORMATS.find((name) => output.toLowerCase().endsWith(`.${name}`));
  // This runs from dist/cli.js, beside the character and the pages.
  const assets = import.meta.dirname;
  const avatar = options.avatar ?? (/\.glb$/i.test(output) ? join(assets, "character.glb") : undefined);
  const write = (input: string, options: Options) =>
    withProgressBar("Converting", async (onProgress) =>
      format
        ? (await import("../draw-video.ts")).drawVideo(input, output, { ...options, onProgress }, { format, assets })
        : convert(input, output, { ...options, avatar, onProgress }),
    );
  const hasVideo = isVideoFile(input) || isVideoFile((options.with as SecondMotion | undefined)?.path ?? "");
  const { frames, seconds, warnings } = hasVideo
    ? await (await import("../track-video.ts")).withVideosTracked(input, output, options, assets, write)
    : await write(input, options);
  for (const flag of VIDEO_FLAGS)
    if (!format && options[flag] !== undefined && !(flag === "dir" && hasVideo))
      warnings.push(`--${flag} has no effect, as only a video or PNG is drawn.`);
  for (const warning of warnings) printWarning(prefix + warning);
  const count = /\.wav$/i.test(output) ? "" : `${countOf(frames, "frame")}, `;
  console.log(oneLine(`Wrote ${output}${format === "png" ? "" : `: ${count}${seconds.toFixed(3)} s`}.`));
}
