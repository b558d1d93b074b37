import { createBody, createFrame, TRACKING_STATES } from "@mien/core";
import { frameFromJson, frameToJson, StreamDecoder, StreamEncoder } from "@mien/protocol";
import { expect, test } from "vitest";

test("round trip", () => {
  const e = new StreamEncoder(),
    d = new StreamDecoder();
  for (let i = 0; i < 3000; i++) {
    const f = createFrame("main", i / 60);
    f.face = f.face.map((_, u) => (i % 500 > 250 ? Math.random() : 0.5 + 0.5 * Math.sin((i * u) / 300)));
    f.body = createBody();
    f.tracking.face = TRACKING_STATES[1];
    const [g] = d.decode(e.encode(f));
    expect(Math.max(...g.face.map((v, u) => Math.abs(v - f.face[u])))).toBeLessThan(0.0005);
    expect(g.t).toBeCloseTo(f.t, 6);
    if (i % 100 === 0) expect(frameFromJson(frameToJson(f)).body).toEqual(f.body);
  }
});
