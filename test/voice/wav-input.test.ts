import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UNIT, UserError } from "@mien/core";
import { convert } from "@mien/formats";
import { openTake, retunedFrames } from "@mien/takes";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { convertTo, fileWith, framesOf, jsonFrames, jsonlFile, newPath, readMotion } from "../formats/files.ts";
import { errorsIn, loadGltf, playAt } from "../formats/gltf-judges.ts";
import { describeWith } from "../support/needs.ts";
import { largest } from "../support/performance.ts";
import { runMien } from "../support/server.ts";
import { collect, samplesOfWav, wavOf } from "../support/take-samples.ts";
import { faultRates, gapOf } from "./measures.ts";
import { pcmOf, say } from "./sounds.ts";

const gapsIn = async (path, options) => (await readMotion(path, options)).frames.map(({ face }) => gapOf(face));

describeWith(["flite", "ffmpeg"], "a WAV file as an input", () => {
  let said;
  let line;
  let gaps;
  beforeAll(async () => {
    said = say("kal16", "Bob sat on my map.");
    line = fileWith("line.wav", wavOf(pcmOf(said.samples), { rate: said.rate }));
    gaps = await gapsIn(line);
  });

  test("becomes a valid GLB in which the character's jaw is in step with the words", async () => {
    const folder = dirname(newPath("out"));
    const other = fileWith("Other Line.WAV", readFileSync(line));
    expect(await runMien(["convert", line, other, "--into", folder, "--format", "glb"])).toMatchObject({
      code: 0,
      stderr: "",
    });
    expect(readdirSync(folder).sort()).toEqual(["Other Line.glb", "line.glb"]);
    expect(await errorsIn(join(folder, "line.glb"))).toEqual([]);
    const { scene, animations } = await loadGltf(join(folder, "line.glb"));
    expect(animations[0].duration).toBeCloseTo(said.samples.length / said.rate, 1);
    const meshes = scene.getObjectsByProperty("isMesh", true);
    const mesh = meshes.find(({ morphTargetDictionary }) => morphTargetDictionary?.jawOpen !== undefined);
    const jawIn = (sound) => {
      const { from, until } = said.phones.find(({ name }) => name === sound);
      playAt(scene, animations[0], (from + until) / 2);
      return mesh.morphTargetInfluences[mesh.morphTargetDictionary.jawOpen];
    };
    expect(jawIn("pau")).toBe(0);
    expect(jawIn("aa")).toBeGreaterThan(0.35);
    expect(jawIn("m")).toBeLessThan(0.12);
  });

  test.each([
    ["8-bit", "-c:a pcm_u8", 0.04],
    ["24-bit stereo at 48 kHz, extensible", "-c:a pcm_s24le -ac 2 -ar 48000"],
    ["32-bit at 96 kHz, with a bext chunk", "-c:a pcm_s32le -ar 96000 -write_bext 1"],
    ["float at 44.1 kHz, 60 dB down", "-c:a pcm_f32le -ar 44100 -af aformat=flt,volume=-60dB"],
    ["double at 22.05 kHz", "-c:a pcm_f64le -ar 22050"],
    ["speech in one of six channels", "-af pan=5.1|c2=c0"],
    ["telephone rate", "-ar 8000", 0.04],
  ])("gives the same mouth as %s", async (_, options, error = 0.005) => {
    // Through a pipe, which also leaves the lengths in the header unset.
    const saved = execFileSync(
      "ffmpeg",
      ["-v", "error", "-f", "s16le", "-ar", `${said.rate}`, "-i", "-", ...options.split(" "), "-f", "wav", "-"],
      {
        input: pcmOf(said.samples),
        maxBuffer: 2 ** 24,
      },
    );
    const read = await gapsIn(fileWith("saved.wav", saved));
    expect(Math.abs(read.length - gaps.length)).toBeLessThanOrEqual(1);
    const mean = gaps.reduce((sum, gap, i) => sum + Math.abs(gap - (read[i] ?? 0)), 0) / gaps.length;
    expect(mean).toBeLessThan(error);
  });

  test("becomes a take that has the sound, and gives the same face when it is run again", async () => {
    const { path } = await convertTo("mcap", line);
    const take = await openTake(path);
    const again = await collect(retunedFrames(take, {}));
    expect(largest(again.map(({ face }, i) => gapOf(face) - gaps[i]))).toBeLessThan(0.001);
    expect(faultRates([{ ...said, faces: again.map(({ face }) => face) }])).toMatchObject({ opening: 0, pause: 0 });
    const samples = samplesOfWav(readFileSync((await convertTo("wav", path)).path));
    expect(
      Buffer.from(samples.buffer)
        .subarray(0, 2 * said.samples.length)
        .equals(pcmOf(said.samples)),
    ).toBe(true);
  });

  test("gives its face and its sound to a body, at an offset", async () => {
    const body = jsonlFile(jsonFrames(4, 60, () => ({ body: { position: [0, 1, 0], joints: {} } })));
    const { path } = await convertTo("mcap", body, { with: { path: line, offset: 0.5 } });
    const combined = await gapsIn(path);
    expect(largest(gaps.map((gap, i) => gap - combined[i + 30]))).toBeLessThan(0.002);
    const samples = samplesOfWav(readFileSync((await convertTo("wav", path)).path));
    const start = said.rate / 2;
    expect(Buffer.from(samples.slice(start, start + said.samples.length).buffer).equals(pcmOf(said.samples))).toBe(
      true,
    );
  });

  test("keeps its own time when a part of it is taken", async () => {
    const [first] = await framesOf(line, { from: 0.9 });
    const { frames } = await readMotion(line);
    expect(first.face.jawOpen).toBeCloseTo(frames[54].face[UNIT.jawOpen], 3);
  });
});

test("a WAV without speech says so, and one that cannot be used says what to do", async () => {
  const { warnings } = await convertTo("csv", fileWith("quiet.wav", wavOf(Buffer.alloc(8000))));
  expect(warnings).toEqual(["No speech was heard in it, so the mouth stays shut."]);
  const refusal = (name, content) => convertTo("csv", fileWith(name, content)).catch((error) => error);
  expect(await refusal("packed.wav", wavOf(Buffer.alloc(100), { tag: 2 }))).toMatchObject({ code: "AUDIO_INVALID" });
  expect(await refusal("empty.wav", "")).toMatchObject({ code: "AUDIO_INVALID" });
  expect((await refusal("line.mp3", "ID3")).hint).toMatch(/save it as an uncompressed WAV/);
});

test("a damaged WAV is read or refused with a user's error", async () => {
  const whole = wavOf(pcmOf(Float32Array.from({ length: 400 }, (_, i) => Math.sin(i) / 2)));
  const changes = fc.array(fc.tuple(fc.nat(60), fc.constantFrom(0, 1, 3, 8, 24, 32, 64, 127, 254, 255)), {
    maxLength: 4,
  });
  const [input, output] = [fileWith("fuzzed.wav", ""), newPath("fuzzed.jsonl")];
  await fc.assert(
    fc.asyncProperty(changes, fc.oneof(fc.constant(whole.length), fc.nat(whole.length)), async (bytes, length) => {
      const damaged = Buffer.from(whole.subarray(0, length));
      for (const [at, value] of bytes) damaged[at] = value;
      writeFileSync(input, damaged);
      await convert(input, output, { force: true }).then(
        () => expect(readFileSync(output, "utf8")).not.toMatch(/NaN|:\[?null,\d/),
        (error) => expect(error).toBeInstanceOf(UserError),
      );
    }),
    { numRuns: 150 },
  );
});
