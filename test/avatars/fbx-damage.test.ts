import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { importAvatar } from "@mien/formats";
import { expect, test } from "vitest";
import { damagedText, expectReadOrRefused } from "../support/damage.ts";
import { temporaryFolder } from "../support/server.ts";
import { smallFbx } from "./small-fbx.ts";

test("an FBX avatar is read or refused in words, however it is damaged", () => {
  const folder = temporaryFolder();
  return expectReadOrRefused(damagedText(smallFbx()), async (content) => {
    writeFileSync(join(folder, "card.fbx"), content);
    expect((await importAvatar(folder, ["card.fbx"])).report.joints).toBe(0);
  });
});
