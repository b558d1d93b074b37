import { afterEach, expect, test, vi } from "vitest";
import { faceEvent, layerEvent } from "../../../../test/support/take-samples.ts";
import { now, Show } from "../show.ts";
import { RollingBuffer } from "./rolling-buffer.ts";

afterEach(() => vi.useRealTimers());

test("the last minute forgets older frames, but not the layers that came on before it", () => {
  vi.useFakeTimers({ toFake: ["performance", "setInterval", "clearInterval"] });
  const show = new Show({ raw: true, onError: expect.unreachable });
  const buffer = new RollingBuffer(show);
  for (let tenth = 0; tenth < 1000; tenth++) {
    if (tenth === 0) show.log(layerEvent(now(), "early", { jawOpen: 1 }));
    if (tenth === 700) show.log(layerEvent(now(), "late", { cheekPuff: 1 }));
    show.log({ type: "tick" });
    vi.advanceTimersByTime(100);
  }

  const { seconds, state, blocks } = buffer.lastMinute();
  buffer.close();
  expect(seconds).toBeCloseTo(60, 0);
  expect(blocks[0].firstFrame).toBeCloseTo(now() - 60, 0);
  expect(state.map(({ layer }) => layer.name)).toEqual(["early"]);
});

test("a voice's faces are kept, except those that a take makes anew from its own sound", () => {
  const show = new Show({ raw: true, onError: expect.unreachable });
  const buffer = new RollingBuffer(show);
  for (const source of ["microphone:studio", "websocket:lips"]) {
    show.log({ type: "source", performer: "main", source, name: "", kind: "voice", swapSides: false, skeleton: null });
    show.log({ ...faceEvent(now(), { jawOpen: 1 }), source });
  }
  const kept = buffer.leadIn().filter(({ type }) => type === "face");
  buffer.close();
  expect(kept.map(({ source }) => source)).toEqual(["websocket:lips"]);
});
