import { expect, onTestFinished, test } from "vitest";
import { startShow } from "../../../test/server/live-show.ts";
import { Show } from "./show.ts";

test.each(["frames", "events"])(
  "a subscriber to %s that throws is reported once, and all go on hearing",
  async (feed) => {
    const server = await startShow();
    const show = new Show({ raw: true, onError: () => {} });
    onTestFinished(() => show.close());
    const heard = { faulty: 0, later: 0 };
    show.log({ type: "release", performer: "main", name: "none", fade: 0 });
    show[feed].subscribe(() => {
      heard.faulty++;
      throw new Error("broke");
    });
    show[feed].subscribe(() => heard.later++);
    for (const at of [1, 2, 3]) show.log({ type: "tick", at });
    await expect.poll(() => server.notices).toMatchObject([{ code: "INTERNAL", message: "Mien failed: broke." }]);
    expect(heard).toEqual({ faulty: 3, later: 3 });
  },
);

test("a host's onNotice that throws does not end the server", async () => {
  const codes = [];
  const server = await startShow({
    onNotice({ code }) {
      codes.push(code);
      throw new Error("broke");
    },
  });
  await server.call("PATCH", "/settings", {});
  server.write("settings.json", "{");
  await expect.poll(() => codes).toContain("INTERNAL");
  expect((await server.call("GET", "/status")).raw).toBe(true);
});
