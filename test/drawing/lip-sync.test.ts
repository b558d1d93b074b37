import { faceToWeights } from "@mien/core";
import { LipSync } from "@mien/lipsync";
import { expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { say } from "../voice/sounds.ts";
import { difference, keepPicture, openStagePage } from "./stage-page.ts";

describeWith(["chromium", "flite"], "the built-in character, moved by a voice", () => {
  test("rests in a pause, shuts its lips on p, opens wide on ah and makes a small opening on oo", async () => {
    // A voice that it was fitted to, since this is about how the shapes look. The benchmark counts misses in others.
    const { samples, rate, phones } = say("kal16", "A happy father swam in the pool.");
    const frames = new LipSync(rate).push(samples);
    const faces = ["pau", "p", "aa", "uw"].map((sound) => {
      const { from, until } = phones.find(({ name }) => name === sound);
      const weights = Object.entries(faceToWeights(frames[Math.round(30 * (from + until))].units));
      return Object.fromEntries(weights.filter(([unit]) => /^(jaw|mouth)/.test(unit)));
    });
    expect(faces[1].mouthClose).toBeGreaterThan(faces[1].jawOpen);
    expect(faces[3].mouthPucker).toBeGreaterThan(0.5);
    const { page, close } = await openStagePage();
    onTestFinished(close);
    const { stills, sheet } = await page.evaluate(
      async (faces) => {
        const { stage, wear } = mien.createStage(64, 64);
        await wear("character.glb");
        const drawn = faces.map((face) => stage.thumbnail(mien.toFrame({ face }), { size: 320 }));
        return { stills: drawn.map((still) => still.toDataURL()), sheet: mien.contactSheet([drawn.slice(1)]) };
      },
      [{}, ...faces],
    );
    keepPicture("lip-sync", sheet);
    const [rest, ...pictures] = stills.map((still, i) => keepPicture(`lip-sync-${i}`, still));
    const [pause, p, ah, oo] = pictures.map((picture) => difference(rest, picture).share);
    expect(pause).toBe(0);
    expect(oo).toBeGreaterThan(p);
    expect(ah).toBeGreaterThan(Math.max(oo, 3 * p));
  });
});
