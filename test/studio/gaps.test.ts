import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { bodyToSource, createBody } from "@mien/core";
import { expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { faceEvent, performed, takeOf, timesOf } from "../support/take-samples.ts";
import { startServer, useBrowser } from "./studio-page.ts";

describeWith(["chromium"], "the gaps on a take's timeline", () => {
  const open = useBrowser();

  test("a body is marked as lost only if a source was looking for one", async () => {
    const server = await startServer();
    const frame = { t: 1, tracked: false, ...bodyToSource(createBody()) };
    const looking = { type: "body", at: 1, performer: "main", source: "camera", frame };
    for (const [name, events] of Object.entries({ stopped: [], unseen: [looking] })) {
      const content = performed(timesOf(1).map((t) => faceEvent(t, {})));
      for (const { tracking } of content.frames) tracking.body = "lost";
      content.events.push(...events);
      copyFileSync(await takeOf(content), join(server.dir, "takes", `${name}.mcap`));
    }
    const { page, goTo, click, find, see } = await open(server.studio);
    await goTo("Takes");
    await click(/^unseen/);
    await see("Body lost");
    await click("Back");
    await click(/^stopped/);
    await find("heading", "stopped").waitFor();
    await find("img", "Jaw").waitFor();
    expect(await page.getByText("Body lost").count()).toBe(0);
  });
});
