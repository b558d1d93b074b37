import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "@mien/core";
import { joinGlb, readAvatar, readAvatarFile, splitGlb } from "@mien/formats";
import fc from "fast-check";
import { validateBytes } from "gltf-validator";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { describeWith } from "../support/needs.ts";
import { dataPath } from "../support/paths.ts";
import { temporaryFolder } from "../support/server.ts";

const VERTICES = Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, -1, 0).buffer);

/** One triangle with one morph. */
function triangle(changes = {}) {
  const vec3 = { componentType: 5126, type: "VEC3", count: 3 };
  return {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "Face", mesh: 0 }],
    meshes: [
      { primitives: [{ attributes: { POSITION: 0 }, targets: [{ POSITION: 1 }] }], extras: { targetNames: ["Shout"] } },
    ],
    accessors: [
      { ...vec3, bufferView: 0, min: [0, 0, 0], max: [1, 1, 1] },
      { ...vec3, bufferView: 1, min: [0, -1, 0], max: [0, 0, 0] },
    ],
    bufferViews: [0, 36].map((byteOffset) => ({ buffer: 0, byteOffset, byteLength: 36 })),
    buffers: [{ byteLength: 72 }],
    ...changes,
  };
}

const read = (bytes) => readAvatar(bytes, { subject: "me.glb" });
const glbOf = (changes) => joinGlb(triangle(changes), [VERTICES]);

function folderWith(files) {
  const folder = join(temporaryFolder(), "avatar");
  mkdirSync(join(folder, "my maps"), { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(
      join(folder, name),
      typeof content === "string" || ArrayBuffer.isView(content) ? content : JSON.stringify(content),
    );
  }
  return folder;
}

describe("side files", () => {
  const gltfNeeding = (uri) => triangle({ buffers: [{ byteLength: 72, uri }] });

  test("a .gltf is packed with its buffers and images into one valid GLB", async () => {
    const gltf = triangle({
      buffers: [
        { byteLength: 36, uri: "me.bin" },
        { byteLength: 36, uri: `data:application/octet-stream;base64,${VERTICES.subarray(36).toString("base64")}` },
      ],
      bufferViews: [0, 1].map((buffer) => ({ buffer, byteLength: 36 })),
      images: [{ uri: "my%20maps/skin.png" }],
      extras: { kept: true },
    });
    const folder = folderWith({
      "me.gltf": `\uFEFF${JSON.stringify(gltf, null, 1).replaceAll("\n", "\r\n")}`,
      "me.bin": VERTICES.subarray(0, 36),
      "my maps/skin.png": PNG.sync.write(new PNG({ width: 1, height: 1 })),
    });
    const { glb, model } = await readAvatarFile(join(folder, "me.gltf"));
    expect((await validateBytes(new Uint8Array(glb))).issues.numErrors).toBe(0);
    expect(splitGlb(glb, "").json).toMatchObject({ extras: { kept: true }, images: [{ mimeType: "image/png" }] });
    expect(model.meshes[0].morphs[0].centre).toEqual([0, 1, 1]);
  });

  test.each([
    ["../secret.bin", "outside its own folder"],
    ["..%2Fsecret.bin", "outside its own folder"],
    ["..\\secret.bin", "outside its own folder"],
    ["link/secret.bin", "outside its own folder"],
    ["http://127.0.0.1:9/me.bin", "nothing from a URL"],
    ["gone.bin", "not beside it"],
  ])("%s is not read", async (uri, why) => {
    const folder = folderWith({ "me.gltf": gltfNeeding(uri), "../secret.bin": VERTICES });
    symlinkSync(join(folder, ".."), join(folder, "link"), "junction");
    await expect(readAvatarFile(join(folder, "me.gltf"))).rejects.toThrow(why);
  });

  test("a GLB cannot send its viewers to a URL, and an upload cannot name a file", async () => {
    await expect(read(glbOf({ images: [{ uri: "http://127.0.0.1:9/a.png" }] }))).rejects.toThrow("nothing from a URL");
    await expect(read(Buffer.from(JSON.stringify(gltfNeeding("me.bin"))))).rejects.toThrow("did not come with it");
  });

  test("the mapping beside an avatar is used, and a broken one is named", async () => {
    const mapped = folderWith({ "me.glb": glbOf(), "me.mien.json": '\uFEFF{\r\n"face":{"jawOpen":"Shout"}}' });
    expect((await readAvatarFile(join(mapped, "me.glb"))).report.talks).toBe("mapping");
    const broken = folderWith({ "me.glb": glbOf(), "me.mien.json": "{" });
    await expect(readAvatarFile(join(broken, "me.glb"))).rejects.toThrow("me.mien.json is not valid JSON");
  });
});

describe("a broken file", () => {
  const { accessors } = triangle();
  const chain = Array.from({ length: 300 }, (_, i) => ({ children: i < 299 ? [i + 1] : [] }));
  test.each([
    ["is empty", Buffer.alloc(0)],
    ["is cut short: it has 100 of", glbOf().subarray(0, 100)],
    ["is an FBX file", Buffer.from("Kaydara FBX Binary")],
    ["is a Git LFS pointer", Buffer.from("version https://git-lfs.github.com/spec/v1")],
    ["is not a GLB, glTF or VRM file", Buffer.from("solid cube")],
    ["only glTF 2.0 is read", glbOf({ asset: { version: "1.0" } })],
    ["refers to meshes[3]", glbOf({ nodes: [{ mesh: 3 }] })],
    ["inside itself", glbOf({ nodes: [{ mesh: 0, children: [1] }, { children: [0] }] })],
    ["over 256 deep", glbOf({ nodes: chain })],
    ["has no mesh", glbOf({ nodes: [{}] })],
    ["accessors[0] runs past the end", glbOf({ accessors: [{ ...accessors[0], count: 4 }, accessors[1]] })],
    [
      "of geometry once unpacked",
      glbOf({ accessors: [accessors[0], { componentType: 5126, type: "VEC3", count: 2e9 }] }),
    ],
    ['needs the glTF extension "ACME_magic"', glbOf({ extensionsRequired: ["ACME_magic"] })],
    ["lacks bones that every VRM must have", glbOf({ extensions: { VRMC_vrm: { humanoid: { humanBones: {} } } } })],
  ])("is refused with: %s", async (cause, bytes) => {
    await expect(read(bytes)).rejects.toMatchObject({ name: "UserError", message: expect.stringContaining(cause) });
  });
});

async function expectReadOrRefused(bytes) {
  const result = await read(bytes).catch((error) => error);
  if (result instanceof Error) expect(result).toBeInstanceOf(UserError);
  else expect(result.report.joints).toBeLessThanOrEqual(24);
}

test("damaged bytes are read or refused with a user's error", async () => {
  const glb = glbOf();
  const damage = fc.array(fc.tuple(fc.nat(glb.length - 1), fc.nat(255)), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(damage, (changes) => {
      const bytes = Uint8Array.from(glb);
      for (const [place, byte] of changes) bytes[place] = byte;
      return expectReadOrRefused(bytes);
    }),
  );
});

describeWith(["data"], "real files", () => {
  test.each(["vrm0-godette.vrm", "vrm1-godette-converted.vrm", "facecap.glb"])(
    "%s with any value replaced is read or refused with a user's error",
    async (name) => {
      const { json, binary } = splitGlb(readFileSync(dataPath("avatars", name)), name);
      const value = fc.constantFrom(-1, 0, 1, 7, 1e9, 0.5, null, "", [], {}, [0, 0, 0], [0, 0, 0, 0], undefined);
      await fc.assert(
        fc.asyncProperty(fc.array(fc.nat(), { minLength: 2, maxLength: 7 }), value, (steps, replacement) => {
          const copy = structuredClone(json);
          let [holder, key] = [{ copy }, "copy"];
          for (const step of steps) {
            const keys = typeof holder[key] === "object" ? Object.keys(holder[key] ?? {}) : [];
            if (keys.length > 0) [holder, key] = [holder[key], keys[step % keys.length]];
          }
          holder[key] = replacement;
          return expectReadOrRefused(joinGlb(copy, [binary]));
        }),
        { numRuns: 40 },
      );
    },
  );

  test("a meshopt file that was split into .gltf and .bin reads as the GLB does", async () => {
    const bytes = readFileSync(dataPath("avatars", "facecap.glb"));
    const { json, binary } = splitGlb(bytes, "");
    json.buffers[0].uri = "face.bin";
    const folder = folderWith({ "face.gltf": json, "face.bin": binary });
    expect((await readAvatarFile(join(folder, "face.gltf"))).model).toEqual((await read(bytes)).model);
  });

  test("Khronos's name for meshopt is read too", async () => {
    const bytes = readFileSync(dataPath("avatars", "facecap.glb"));
    const renamed = Buffer.from(bytes.toString("latin1").replaceAll("EXT_meshopt", "KHR_meshopt"), "latin1");
    expect((await read(renamed)).model).toEqual((await read(bytes)).model);
  });

  test("damaged Draco data is refused", async () => {
    const { json, binary } = splitGlb(readFileSync(dataPath("avatars", "rpm-xr-draco.glb")), "");
    const view = json.bufferViews[json.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression.bufferView];
    binary.fill(0, view.byteOffset ?? 0, (view.byteOffset ?? 0) + view.byteLength);
    await expect(read(joinGlb(json, [binary]))).rejects.toThrow("geometry that cannot be unpacked");
  });
});
