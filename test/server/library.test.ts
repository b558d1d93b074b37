import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { expression, holdFace, startShow } from "./live-show.ts";

const LAYERS = "/performers/main/layers";

describe("the expression library", () => {
  test("finds files at any depth, lets the user's win, labels a nameless one and skips an unreadable one", async () => {
    const show = await startShow();
    show.write("expressions/smile.json", expression({ jawOpen: 0.5 }, { name: "My smile" }));
    show.write("expressions/très bien/笑顔.json", `\uFEFF${JSON.stringify(expression({ cheekPuff: 1 }))}`);
    show.write("expressions/broken.json", "{");
    const { entries, skipped } = await show.call("GET", "/expressions");
    const named = (name) => entries.filter((entry) => entry.name === name);
    expect(named("smile")).toMatchObject([
      { label: "My smile", builtIn: false, content: { face_units: { jawOpen: 0.5 } } },
    ]);
    expect(named("très bien/笑顔")).toMatchObject([{ label: "笑顔" }]);
    expect(named("sad")).toMatchObject([{ builtIn: true }]);
    expect(skipped).toEqual([{ name: "broken", reason: expect.stringContaining("not valid JSON") }]);
  });

  test("searches by tag and by text, in any letter case", async () => {
    const show = await startShow();
    show.write("expressions/a.json", expression({ jawOpen: 1 }, { tags: ["Portrait", "loud"] }));
    show.write("expressions/b.json", expression({ jawOpen: 1 }, { tags: ["portrait"] }));
    const find = async (query) => (await show.call("GET", `/expressions?${query}`)).entries.map(({ name }) => name);
    expect(await find("tag=portrait")).toEqual(["a", "b"]);
    expect(await find("tag=PORTRAIT&tag=loud")).toEqual(["a"]);
    expect(await find("q=portr")).toEqual(["a", "b"]);
  });

  test("keeps a newer MPFB's keys through an edit, but no extras that were taken out", async () => {
    const show = await startShow();
    show.write("expressions/grin.json", { ...expression({ jawOpen: 1 }), extras: { blush: 1 }, thumbnail: "grin.png" });
    await show.call("PUT", "/expressions/grin?overwrite=true", expression({ jawOpen: 0.5 }));
    const { face_units, extras, thumbnail } = JSON.parse(readFileSync(join(show.dir, "expressions/grin.json"), "utf8"));
    expect([face_units, extras, thumbnail]).toEqual([{ jawOpen: 0.5 }, undefined, "grin.png"]);
  });

  test("saves without overwriting unless asked, and refuses an empty expression", async () => {
    const show = await startShow();
    await show.call("PUT", "/expressions/mine%2Fgrin", expression({ jawOpen: 0.123456 }));
    const saved = () => JSON.parse(readFileSync(join(show.dir, "expressions/mine/grin.json"), "utf8"));
    expect(saved()).toMatchObject({ name: "grin", face_units: { jawOpen: 0.1235 } });
    expect(await show.request("PUT", "/expressions/mine/grin", expression({ jawOpen: 1 }))).toMatchObject({
      status: 409,
    });
    expect(saved().face_units).toEqual({ jawOpen: 0.1235 });
    await show.call("PUT", "/expressions/mine/grin?overwrite=true", expression({ jawOpen: 1 }));
    expect(saved().face_units).toEqual({ jawOpen: 1 });
    expect((await show.request("PUT", "/expressions/none", expression({}))).body.code).toBe("EXPRESSION_EMPTY");
  });

  test("a deletion can be undone", async () => {
    const show = await startShow();
    const path = show.write("expressions/mine/grin.json", expression({ jawOpen: 1 }));
    const before = readFileSync(path);
    const { trash } = await show.call("DELETE", "/expressions/mine%2Fgrin");
    expect(existsSync(path)).toBe(false);
    await show.call("POST", `/trash/${trash}/restore`);
    expect(readFileSync(path)).toEqual(before);
  });

  test.each(["..%2Ftokens", "..%5Ctokens", "%2Ftmp%2Fa", "a%00"])(
    "the name %s stays inside the workspace",
    async (name) => {
      const show = await startShow();
      for (const [method, body] of [["GET"], ["DELETE"], ["PUT", expression({ jawOpen: 1 })]]) {
        expect((await show.request(method, `/expressions/${name}?overwrite=true`, body)).body.code).toBe(
          "NAME_INVALID",
        );
      }
      expect(readdirSync(join(show.dir, "expressions"))).toEqual([]);
    },
  );
});

describe("layers", () => {
  test("add to the live face, override it through a mask, and let go", async () => {
    const show = await startShow();
    show.write("expressions/a.json", expression({ jawOpen: 0.5, browInnerUp: 1 }));
    await holdFace(show, { jawOpen: 0.25, cheekPuff: 0.5 });
    await show.call("PUT", `${LAYERS}/a`, { weight: 0.5, fade: 0 });
    await show.expectFace({ jawOpen: 0.5, browInnerUp: 0.5, cheekPuff: 0.5 });
    await show.call("PUT", `${LAYERS}/a`, { mode: "override", mask: ["brow", "cheek"] });
    await show.expectFace({ jawOpen: 0.25, browInnerUp: 1 });
    await show.call("DELETE", `${LAYERS}/a`);
    await show.expectFace({ jawOpen: 0.25, cheekPuff: 0.5 });
  });

  test("keep their place when changed, and come back after a restart", async () => {
    const first = await startShow();
    first.write("expressions/a.json", expression({ jawOpen: 1 }));
    first.write("expressions/b.json", expression({ jawOpen: 0.25 }));
    for (const name of ["a", "b", "a"]) await first.call("PUT", `${LAYERS}/${name}`, { mode: "override" });
    await first.call("PUT", `${LAYERS}/draft`, { face_units: { cheekPuff: 1 } });
    await first.expectFace({ jawOpen: 0.25, cheekPuff: 1 });
    await first.close();
    const second = await startShow({ dir: first.dir });
    expect(second.main().layers.map(({ asset }) => asset)).toEqual(["a", "b"]);
    await second.expectFace({ jawOpen: 0.25 });
  });

  test("follow their file when it changes, and keep their values while it is broken", async () => {
    const show = await startShow();
    show.write("expressions/a.json", expression({ jawOpen: 1 }));
    await show.call("PUT", `${LAYERS}/a`);
    await show.expectFace({ jawOpen: 1 });
    show.write("expressions/a.json", expression({ cheekPuff: 1 }));
    await show.expectFace({ cheekPuff: 1 });
    show.write("expressions/a.json", "{");
    await show.call("PUT", "/expressions/b", expression({ jawLeft: 1 }));
    await show.call("PUT", `${LAYERS}/b`);
    await show.expectFace({ cheekPuff: 1, jawLeft: 1 });
  });

  test("come from a mix in MPFB's form, unless none of its files is there", async () => {
    const show = await startShow();
    show.write("expressions/a.json", expression({ jawOpen: 1 }));
    show.write("mixes/good.json", [{ asset: "a.json", weight: 0.5 }]);
    show.write("mixes/bad.json", [{ asset: "lost.json" }, { asset: "gone.json" }]);
    expect((await show.request("PUT", "/performers/main/mixes/bad")).body.code).toBe("EXPRESSION_NOT_FOUND");
    expect(show.main().layers).toEqual([]);
    await show.call("PUT", "/performers/main/mixes/good", { weight: 0.5 });
    await show.expectFace({ jawOpen: 0.25 });
    await show.call("DELETE", "/performers/main/mixes/good");
    await show.expectFace({});
  });

  test.each([
    [`${LAYERS}/nothing`, {}, 404, "EXPRESSION_NOT_FOUND"],
    ["/performers/nobody/layers/smile", {}, 404, "PERFORMER_NOT_FOUND"],
    [`${LAYERS}/smile`, { weight: 2 }, 400, "REQUEST_INVALID"],
    [`${LAYERS}/smile`, { wieght: 1 }, 400, "REQUEST_INVALID"],
    [`${LAYERS}/smile`, "{", 400, "REQUEST_INVALID"],
    [`${LAYERS}/smile`, { mask: ["TRUNK"] }, 400, "MASK_INVALID"],
    ["/nothing", {}, 404, "ROUTE_NOT_FOUND"],
  ])("PUT %s with %j is answered with its cause", async (path, body, status, code) => {
    const show = await startShow();
    expect(await show.request("PUT", path, body)).toEqual({
      status,
      body: { code, message: expect.any(String), hint: expect.any(String) },
    });
  });

  test("a request over the size limit is refused", async () => {
    const show = await startShow();
    expect((await show.request("PUT", `${LAYERS}/smile`, " ".repeat(2 ** 20 + 1))).status).toBe(413);
  });
});
