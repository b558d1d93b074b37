import { afterAll, beforeAll, expect, test } from "vitest";
import { clipPath, makeVideo } from "../support/camera.ts";
import { describeWith } from "../support/needs.ts";
import { openTrackerPage } from "../support/tracker-page.ts";

const NOSE = { face: 1, pose: 0 };
const noseOf = (landmarks, task) => landmarks[task]?.points[NOSE[task]];

describeWith(["chromium", "ffmpeg", "data"], "the tracker", () => {
  let page;
  beforeAll(async () => {
    page = await openTrackerPage();
  });
  afterAll(() => page.close());

  test("finds a face at two metres that the face task alone never does, and gives only what is wanted", async () => {
    const pictures = await page.track(makeVideo("far.mp4", "-i", clipPath("book"), "-r", 2), { wanted: ["face"] });
    expect(pictures.length).toBeGreaterThan(5);
    for (const { landmarks } of pictures) {
      expect(Object.keys(landmarks)).toEqual(["width", "height", "face"]);
      expect(noseOf(landmarks, "face")).toMatchObject({ x: expect.closeTo(0.49, 1), y: expect.closeTo(0.28, 1) });
    }
  });

  test("ignores someone who passes behind, also while the performer is away", async () => {
    // Over three seconds a smaller man crosses the picture twice. The performer is away for the second of them.
    const scene = [
      "color=0x909090:s=640x480:r=8:d=3[wall]",
      "[0]crop=300:480:150:0,trim=end_frame=1,loop=-1:1[performer]",
      "[1]crop=260:480:140:0,scale=156:288,trim=end_frame=1,loop=-1:1[passer]",
      "[wall][passer]overlay=x='500-abs(t-1.5)*330':y=100:shortest=1[room]",
      "[room][performer]overlay=x=170:shortest=1:enable='not(between(t,1,1.99))'",
    ];
    const inputs = ["-ss", "1.1", "-i", clipPath("no"), "-i", clipPath("thanks")];
    const pictures = await page.track(makeVideo("passer.mp4", ...inputs, "-filter_complex", scene.join(";")), {
      isLive: true,
    });
    const whoIs = ({ landmarks }) =>
      ["face", "pose"].map((task) => {
        const nose = noseOf(landmarks, task);
        return nose ? (Math.hypot(nose.x - 0.51, nose.y - 0.23) < 0.05 ? "performer" : "other") : "nobody";
      });
    const during = (from, until) => pictures.filter(({ t }) => t >= from && t < until);
    expect(new Set([...during(0, 1), ...during(2, 3)].flatMap(whoIs))).toEqual(new Set(["performer"]));
    expect(new Set(during(1, 2).flatMap(whoIs))).toEqual(new Set(["nobody"]));
    expect(during(1, 2).flatMap(({ landmarks }) => landmarks.hands)).toEqual([]);
  });
});
