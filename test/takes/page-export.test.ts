import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WARNINGS_HEADER } from "@mien/api";
import { writePage } from "@mien/formats";
import { DEFAULT_STAGE } from "@mien/settings";
import { expect, onTestFinished, test } from "vitest";
import { DIST } from "../support/paths.ts";
import { startTestServer, temporaryFolder } from "../support/server.ts";
import { pictureOf } from "../support/stage-files.ts";
import { clockFrame, takeOf, timesOf } from "../support/take-samples.ts";
import { splitMien } from "../support/web-takes.ts";
import { filesInZip } from "../support/zip.ts";

test("a page has each performer's avatar and the stage's files, and no other file that its take names", async () => {
  const dir = temporaryFolder();
  for (const folder of ["avatars", "backgrounds"]) mkdirSync(join(dir, folder));
  copyFileSync(join(DIST, "character.glb"), join(dir, "avatars", "anna.glb"));
  writeFileSync(join(dir, "avatars", "anna.mien.json"), '{"eyeDegrees":5}');
  const [room, unshared] = [pictureOf(2, 2), pictureOf(3, 3)];
  writeFileSync(join(dir, "backgrounds", "my room.PNG"), room);
  writeFileSync(join(dir, "private.png"), unshared);
  writeFileSync(join(dir, "settings.json"), '{"performers":{"main":{},"anna":{"avatar":"anna.glb"}}}');
  const server = await startTestServer({ dir });
  onTestFinished(() => server.close());
  const pictures = ["backgrounds/my room.PNG", "private.png", "backgrounds/../private.png", "backgrounds/gone.png"];
  const events = pictures.map((picture, i) => ({ type: "stage", at: i / 10, state: { ...DEFAULT_STAGE, picture } }));
  const frames = timesOf(0.5).flatMap((t) => ["main", "anna"].map((performer) => clockFrame(t, { performer })));
  await takeOf({ frames, events }, { path: join(dir, "takes", "pair.mcap") });

  const response = await fetch(`${server.api}/takes/pair/page`, {
    headers: { authorization: `Bearer ${server.token}` },
  });
  const files = filesInZip(new Uint8Array(await response.arrayBuffer()));
  const { performers, stage } = splitMien(files["take.mien"]).header;
  expect(performers.map(({ name, avatar }) => [name, avatar.url in files, avatar.mapping?.eyeDegrees])).toEqual([
    ["main", true, undefined],
    ["anna", true, 5],
  ]);
  expect(files[stage[0].picture]).toEqual(room);
  expect(stage.slice(1)).toEqual([{ t: 0.1, picture: null }, { t: 0.2 }, { t: 0.3 }]);
  expect(JSON.parse(decodeURIComponent(response.headers.get(WARNINGS_HEADER)))).toHaveLength(3);
  for (const secret of [unshared, server.token, dir]) {
    expect(Object.keys(files).filter((name) => files[name].includes(secret))).toEqual([]);
  }
});

test("a title stays text, and a take that recorded no stage gets the present one", async () => {
  const take = await takeOf({ frames: timesOf(0.1).map((t) => clockFrame(t)) });
  const folder = temporaryFolder();
  await writePage(take, folder, {
    title: '</title><script>alert("hi")</script>',
    avatar: join(DIST, "character.glb"),
    avatars: {},
    workspace: { dir: folder, stage: { ...DEFAULT_STAGE, framing: "full" } },
    web: join(DIST, "web"),
  });
  expect(readFileSync(join(folder, "index.html"), "utf8")).toMatch(/<title>[^<>"]+alert[^<>"]+<\/title>/);
  expect(splitMien(readFileSync(join(folder, "take.mien"))).header.stage).toMatchObject([{ t: 0, framing: "full" }]);
});
