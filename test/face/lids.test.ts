import { UNIT } from "@mien/core";
import { openTake, retunedFrames } from "@mien/takes";
import { expect, test } from "vitest";
import { during, faceEvent, performLog, settingsEvent } from "../support/performance.ts";
import { collect, takeOf } from "../support/take-samples.ts";

/** A blink in each second, and then lids that are held halfway. */
const blinking = (open, shut, seconds = 0.1) =>
  during(0, 5, (t) => {
    const lid = t >= 4 ? 0.5 : t % 1 > 0.2 && t % 1 < 0.2 + seconds ? shut : open;
    return faceEvent(t, { eyeBlinkLeft: lid, eyeBlinkRight: lid });
  });
const lidsOf = (events) => performLog(events).map(({ calibrated }) => calibrated[UNIT.eyeBlinkLeft]);
const sent = (events) => events.map(({ frame }) => frame.units[UNIT.eyeBlinkLeft]);

test("lids that rest a fifth shut and blink to 0.8 open and close fully from the second blink on", () => {
  const lids = lidsOf(blinking(0.2, 0.8)).slice(60, 240);
  expect([...new Set(lids)]).toEqual([0, 1]);
});

test.each([
  ["blinks that close", blinking(0, 1)],
  ["sleepy eyes whose blinks close", blinking(0.3, 1)],
  ["lids that never blink", blinking(0.4, 0.4)],
  ["lids that are lowered on purpose", blinking(0, 0.7, 0.7)],
])("a sender with %s is left as it is", (_, events) => {
  expect(lidsOf(events)).toEqual(sent(events));
});

test.each([{ fitLids: false }, { calibration: {} }])("with %j, lids are not fitted", (face) => {
  const events = blinking(0.2, 0.8);
  expect(lidsOf([settingsEvent({ face }), ...events])).toEqual(sent(events));
});

test("a take from before lids were fitted is retuned as it was recorded", async () => {
  const settings = settingsEvent({}, 0);
  delete settings.settings.face.fitLids;
  const events = [settings, ...blinking(0.2, 0.8)];
  const take = await openTake(await takeOf({ events, frames: performLog(events) }));
  expect((await collect(retunedFrames(take, {})))[230].face[UNIT.eyeBlinkLeft]).toBeCloseTo(0.2, 2);
});
