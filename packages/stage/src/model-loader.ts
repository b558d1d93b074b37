import { messageOf, UserError } from "@mien/core";
import {
  LoadingManager,
  type Material,
  type Mesh,
  type Object3D,
  type ShaderMaterial,
  type SkinnedMesh,
  Texture,
  type WebGLRenderer,
} from "three";
import type { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

const DECODER_WORKERS = 2;

/** Named here, because the loaders of older releases of three.js look for them in a folder that a bundle lacks. */
const DECODERS = [
  ["draco_wasm_wrapper.js", new URL("three/examples/jsm/libs/draco/gltf/draco_wasm_wrapper.js", import.meta.url)],
  ["draco_decoder.wasm", new URL("three/examples/jsm/libs/draco/gltf/draco_decoder.wasm", import.meta.url)],
  ["basis_transcoder.js", new URL("three/examples/jsm/libs/basis/basis_transcoder.js", import.meta.url)],
  ["basis_transcoder.wasm", new URL("three/examples/jsm/libs/basis/basis_transcoder.wasm", import.meta.url)],
] as const;
const DECODER_FOLDER = "decoders/";

/** Loads glTF, GLB and VRM. The bundler puts three-vrm and the decoders beside the page, and each is fetched only when needed. */
export class ModelLoader {
  readonly #decoders = new LoadingManager().setURLModifier(
    (url) => DECODERS.find(([name]) => url === DECODER_FOLDER + name)?.[1].href ?? url,
  );
  #draco?: DRACOLoader;
  #ktx2?: KTX2Loader;
  readonly #downloads = new Map<string, Promise<ArrayBuffer>>();

  /** Throws `AVATAR_UNREACHABLE`, which is worth another try, or `AVATAR_INVALID`, which is not. */
  async load(url: string, renderer: WebGLRenderer): Promise<GLTF> {
    const bytes = await this.#download(url);
    const description = descriptionOf(bytes);
    const [vrm, draco, ktx2, meshopt] = await Promise.all([
      /"VRM(C_\w+)?"/.test(description) && import("@pixiv/three-vrm"),
      description.includes("KHR_draco_mesh_compression") && import("three/addons/loaders/DRACOLoader.js"),
      description.includes("KHR_texture_basisu") && import("three/addons/loaders/KTX2Loader.js"),
      description.includes("_meshopt_compression") && import("three/addons/libs/meshopt_decoder.module.js"),
    ]).catch(throwUnreachable);
    try {
      const loader = new GLTFLoader();
      if (vrm) loader.register((parser) => new vrm.VRMLoaderPlugin(parser));
      if (draco) {
        this.#draco ??= new draco.DRACOLoader(this.#decoders)
          .setDecoderPath(DECODER_FOLDER)
          .setWorkerLimit(DECODER_WORKERS);
        loader.setDRACOLoader(this.#draco);
      }
      if (ktx2) {
        this.#ktx2 ??= new ktx2.KTX2Loader(this.#decoders)
          .setTranscoderPath(DECODER_FOLDER)
          .setWorkerLimit(DECODER_WORKERS);
        loader.setKTX2Loader(this.#ktx2.detectSupport(renderer));
      }
      if (meshopt) loader.setMeshoptDecoder(meshopt.MeshoptDecoder);
      const gltf = await loader.parseAsync(bytes, url.startsWith("http") ? new URL(".", url).href : "");
      if (vrm && gltf.userData.vrm) vrm.VRMUtils.combineSkeletons(gltf.scene);
      // The stage has its own lights.
      gltf.scene.traverse((object) => {
        if ("isLight" in object) object.visible = false;
      });
      return gltf;
    } catch (cause) {
      throw invalidAvatar(cause);
    }
  }

  dispose(): void {
    this.#draco?.dispose();
    this.#ktx2?.dispose();
  }

  /** Performers in the same avatar share one download. After that it is in the browser's cache, under its hash. */
  #download(url: string): Promise<ArrayBuffer> {
    const download = this.#downloads.get(url) ?? fetchBytes(url).finally(() => this.#downloads.delete(url));
    this.#downloads.set(url, download);
    return download;
  }
}

/** Frees what a model holds on the GPU. three-vrm's `deepDispose` would put all of that library in every page. */
export function disposeModel(model: Object3D): void {
  model.traverse((object) => {
    (object as Mesh).geometry?.dispose();
    (object as SkinnedMesh).skeleton?.dispose();
    for (const material of [(object as Mesh).material ?? []].flat()) disposeMaterial(material);
  });
}

function disposeMaterial(material: Material): void {
  const uniforms = Object.values((material as ShaderMaterial).uniforms ?? {}).map(({ value }) => value);
  for (const value of [...Object.values(material), ...uniforms]) if (value instanceof Texture) value.dispose();
  material.dispose();
}

/** The JSON of a glTF, or the first chunk of a GLB, as text. It only picks decoders: the loader checks the file. */
function descriptionOf(bytes: ArrayBuffer): string {
  const text = (from: number, until?: number): string =>
    new TextDecoder().decode(new Uint8Array(bytes).subarray(from, until));
  const isGlb = bytes.byteLength >= 20 && text(0, 4) === "glTF";
  return isGlb ? text(20, 20 + new DataView(bytes).getUint32(12, true)) : text(0);
}

export function invalidAvatar(cause: unknown): UserError {
  return new UserError("AVATAR_INVALID", `The avatar cannot be shown: ${messageOf(cause)}`, {
    hint: "Run `mien check` on the file to see what is wrong with it.",
    cause,
  });
}

export async function fetchBytes(url: string): Promise<ArrayBuffer> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await response.arrayBuffer();
  } catch (cause) {
    return throwUnreachable(cause);
  }
}

function throwUnreachable(cause: unknown): never {
  // The address holds a token, so it stays out of the message.
  throw new UserError("AVATAR_UNREACHABLE", `The avatar could not be fetched: ${messageOf(cause)}.`, {
    hint: "Check that the server is running. It will be tried again.",
    cause,
  });
}
