import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { splitGlb } from "@mien/formats";
import { expect, onTestFinished, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { watchStream } from "../support/stream-client.ts";
import { holdFace, listen, startShow } from "./live-show.ts";

async function watch(show) {
  const viewer = await watchStream(show.stream);
  onTestFinished(viewer.close);
  return viewer;
}

test("the demo plays in the studio alone until it is put on air, and gives way to the first real source", async () => {
  const show = await startShow({ raw: false });
  const [viewer, studio] = [await watch(show), await listen(show, "/preview/stream?format=json")];
  await expect.poll(() => studio.ofType("frame").filter(({ body }) => body).length).toBeGreaterThan(10);
  expect(show.status().demo).toBe("studio");
  await viewer.waitForFrame(undefined, 10);
  expect(viewer.frames.filter(({ body, tracking }) => body || tracking.face !== "none")).toEqual([]);

  await show.call("PUT", "/demo", { mode: "on-air" });
  await viewer.waitForFrame(({ body, hands }) => body !== null && hands?.left && hands.right);
  await holdFace(show, { tongueOut: 1 });
  await expect
    .poll(() => studio.ofType("frame").at(-1))
    .toMatchObject({ face: { tongueOut: 1 }, tracking: { body: expect.not.stringMatching("live") } });
  await show.close();
  expect((await startShow({ dir: show.dir, raw: false })).status().demo).toBe("off");
});

test("a raw server has no demo", async () => {
  expect((await startShow({ raw: true })).status().demo).toBe("off");
});

describeWith(["data"], "avatars on stage", () => {
  const godette = () => readFileSync(dataPath("avatars", "vrm1-godette-converted.vrm"));
  const avatarOf = (viewer) => viewer.stages.at(-1).performers[0].avatar;

  test("viewers follow a new avatar and its mapping, and a broken file changes nothing", async () => {
    const show = await startShow();
    const viewer = await watch(show);
    await show.call("PUT", "/avatars/Mon%20avatar.vrm", godette());
    const { hash } = await show.call("PUT", "/performers/main/avatar", { avatar: "Mon avatar.vrm" });
    await expect.poll(() => avatarOf(viewer).url).toBe(`avatars/${hash}`);
    const served = await fetch(show.viewer.replace("viewer/", avatarOf(viewer).url));
    expect(Buffer.from(await served.arrayBuffer()).equals(godette())).toBe(true);

    await show.call("PUT", "/performers/main/avatar/mapping", { face: { tongueOut: "aa" } });
    await expect.poll(() => avatarOf(viewer).mapping).toMatchObject({ face: { tongueOut: "aa" } });

    expect((await show.request("PUT", "/avatars/cut.vrm", godette().subarray(0, 5000))).body.code).toBe(
      "AVATAR_INVALID",
    );
    expect(readdirSync(join(show.dir, "avatars")).sort()).toEqual(["Mon avatar.mien.json", "Mon avatar.vrm"]);
    show.write("avatars/Mon avatar.vrm", "half saved");
    await expect.poll(() => show.notices.map(({ code }) => code)).toContain("AVATAR_INVALID");
    expect(show.main().avatar.hash).toBe(hash);
  });

  test("a glTF in the workspace is served with its side file, which an upload may not borrow", async () => {
    const show = await startShow();
    const { json, binary } = splitGlb(godette(), "godette");
    json.buffers[0].uri = "side.bin";
    show.write("avatars/side.bin", binary);
    show.write("avatars/me.gltf", JSON.stringify(json));
    const { hash } = await show.call("PUT", "/performers/main/avatar", { avatar: "me.gltf" });
    const served = await fetch(show.viewer.replace("viewer/", `avatars/${hash}`));
    expect(splitGlb(new Uint8Array(await served.arrayBuffer()), "served").binary).toHaveLength(binary.length);
    expect((await show.request("PUT", "/avatars/other.gltf", json)).body.code).toBe("AVATAR_SIDE_FILE");
  });

  test("an ordinary VRM has no warning, whichever units the performer moves", async () => {
    const show = await startShow({ avatar: dataPath("avatars", "vrm0-godette.vrm") });
    await holdFace(show, { jawOpen: 1, noseSneerLeft: 1 });
    await show.expectFace({ jawOpen: 1, noseSneerLeft: 1 });
    const { report } = await show.call("GET", "/performers/main/avatar");
    expect(report).toMatchObject({ missingUnits: expect.arrayContaining(["noseSneerLeft"]), warnings: [] });
    expect(show.main().diagnosis).toBeNull();
  });

  test("the status says when the performer moves a unit that the avatar lacks", async () => {
    const show = await startShow({ avatar: dataPath("avatars", "facecap.glb") });
    const phone = await holdFace(show, { jawOpen: 1 });
    await show.expectFace({ jawOpen: 1 });
    expect(show.main()).toMatchObject({ diagnosis: null, face: { source: { jawOpen: 1 } } });
    phone.face = { tongueOut: 1 };
    await expect
      .poll(() => show.main().diagnosis)
      .toMatchObject({ code: "AVATAR_LACKS_UNIT", message: expect.stringContaining("tongueOut") });
  });
});
