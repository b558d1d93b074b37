import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { compileFunction } from "node:vm";
import { crc32 } from "node:zlib";
import { listFirst, quote } from "@mien/core";
import type { AvatarWarning } from "@mien/retarget";
import { brokenAvatar } from "./errors.ts";
import type { Gltf } from "./gltf-schema.ts";

/** How each kind of image that a page can show starts. */
const SIGNATURES = {
  png: /^\x89PNG/,
  jpeg: /^\xff\xd8\xff/,
  webp: /^RIFF.{4}WEBPVP8/s,
  ktx2: /^\xabKTX 20/,
  avif: /^.{4}ftyp/s,
  gif: /^GIF8/,
  bmp: /^BM/,
};

/** By the first bytes, since a file's own extension is often wrong. */
export function imageKindOf(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 16));
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}

/** Warns of images that a page would leave out. KTX2 that cannot be unpacked is refused, as Draco and meshopt are. */
export async function checkImages(gltf: Gltf, binary: Uint8Array, subject: string): Promise<AvatarWarning[]> {
  const broken: string[] = [];
  for (const [place, { name, mimeType, bufferView = -1 }] of gltf.images.entries()) {
    const { byteOffset = 0, byteLength = 0 } = gltf.bufferViews[bufferView] ?? {};
    const bytes = Buffer.from(binary.buffer, binary.byteOffset + byteOffset, byteLength);
    const label = name ? quote(name) : `images[${place}]`;
    const kind = imageKindOf(bytes);
    if (kind === "ktx2" || (!kind && mimeType === "image/ktx2")) {
      if (!(await canTranscode(bytes)))
        throw brokenAvatar(subject, `has a KTX2 texture that cannot be unpacked: ${label}`);
    } else if (!isWhole(bytes, kind)) broken.push(label);
  }
  if (broken.length === 0) return [];
  return [
    {
      code: "AVATAR_BROKEN_IMAGES",
      message: `${broken.length} of its ${gltf.images.length} images cannot be read, so parts of it will be white: ${listFirst(broken, 4)}.`,
      hint: "Export or download the avatar again, with PNG, JPEG or WebP textures.",
    },
  ];
}

/** Goes by each format's own framing and checksums, since decoding a large avatar's pixels would take seconds. */
export function isWhole(bytes: Buffer, kind: string | undefined): boolean {
  if (kind === "jpeg") return bytes.lastIndexOf("ffd9", undefined, "hex") > bytes.lastIndexOf("ffda", undefined, "hex");
  if (kind === "webp") return bytes.readUInt32LE(4) + 8 <= bytes.length && bytes.subarray(-256).some(Boolean);
  if (kind !== "png") return kind !== undefined;
  for (let start = 8; start + 12 <= bytes.length; ) {
    const end = start + 8 + bytes.readUInt32BE(start);
    const type = bytes.toString("latin1", start + 4, start + 8);
    if (type === "IEND") return true;
    if (end + 4 > bytes.length) return false;
    // A browser passes over a wrong checksum in an optional chunk, whose type starts in lower case.
    if (!/^[a-z]/.test(type) && crc32(bytes.subarray(start + 4, end)) !== bytes.readUInt32BE(end)) return false;
    start = end + 4;
  }
  return false;
}

interface Ktx2File {
  isValid(): boolean;
  isUASTC(): boolean;
  getLevels(): number;
  startTranscoding(): boolean;
  getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
  transcodeImage(out: Uint8Array, level: number, layer: number, face: number, ...options: number[]): boolean;
  close(): void;
  delete(): void;
}

interface Basis {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

/** The formats that each of Basis's two encodings reaches with least work. */
const TRANSCODED = { etc1: 0, astc: 10 };

let basis: Promise<Basis> | undefined;

/** The transcoder that pages use. It is a plain script in a package of modules, so it cannot be imported. */
async function loadBasis(): Promise<Basis> {
  const load = createRequire(import.meta.url);
  const path = load.resolve("three/examples/jsm/libs/basis/basis_transcoder.js");
  const script = compileFunction(
    `${await readFile(path, "utf8")}\nreturn BASIS;`,
    ["require", "__dirname", "__filename"],
    { filename: path },
  );
  const module: Basis = await script(load, dirname(path), path)();
  module.initializeBasis();
  return module;
}

async function canTranscode(bytes: Uint8Array): Promise<boolean> {
  basis ??= loadBasis();
  const { KTX2File } = await basis;
  try {
    const file = new KTX2File(bytes);
    let isWhole = file.isValid() && file.startTranscoding();
    for (let level = 0; isWhole && level < file.getLevels(); level++) {
      const format = file.isUASTC() ? TRANSCODED.astc : TRANSCODED.etc1;
      const out = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, format));
      isWhole = file.transcodeImage(out, level, 0, 0, format, 0, -1, -1);
    }
    file.close();
    file.delete();
    return isWhole;
  } catch {
    // A transcoder that has crashed is of no use for the next file.
    basis = undefined;
    return false;
  }
}
