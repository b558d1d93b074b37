import { messageOf, UserError } from "@mien/core";
import { VRMLoaderPlugin, VRMUtils } from "@pixiv/three-vrm";
import type { WebGLRenderer } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACO_GLTF_CONFIG, DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

const DECODER_WORKERS = 2;

/** Loads glTF, GLB and VRM. The bundler puts the decoders beside the page, and each is fetched only when needed. */
export class ModelLoader {
  readonly #draco = new DRACOLoader().setDecoderPath(DRACO_GLTF_CONFIG).setWorkerLimit(DECODER_WORKERS);
  readonly #ktx2 = new KTX2Loader().setWorkerLimit(DECODER_WORKERS);
  readonly #gltf = new GLTFLoader()
    .setDRACOLoader(this.#draco)
    .setKTX2Loader(this.#ktx2)
    .setMeshoptDecoder(MeshoptDecoder)
    .register((parser) => new VRMLoaderPlugin(parser));
  readonly #downloads = new Map<string, Promise<ArrayBuffer>>();

  /** Throws `AVATAR_UNREACHABLE`, which is worth another try, or `AVATAR_INVALID`, which is not. */
  async load(url: string, renderer: WebGLRenderer): Promise<GLTF> {
    const bytes = await this.#download(url);
    try {
      this.#ktx2.detectSupport(renderer);
      const gltf = await this.#gltf.parseAsync(bytes, url.startsWith("http") ? new URL(".", url).href : "");
      if (gltf.userData.vrm) VRMUtils.combineSkeletons(gltf.scene);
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
    this.#draco.dispose();
    this.#ktx2.dispose();
  }

  /** Performers in the same avatar share one download. After that it is in the browser's cache, under its hash. */
  #download(url: string): Promise<ArrayBuffer> {
    const download = this.#downloads.get(url) ?? fetchBytes(url).finally(() => this.#downloads.delete(url));
    this.#downloads.set(url, download);
    return download;
  }
}

export function invalidAvatar(cause: unknown): UserError {
  return new UserError("AVATAR_INVALID", `The avatar cannot be shown: ${messageOf(cause)}`, {
    hint: "Run `mien check` on the file to see what is wrong with it.",
    cause,
  });
}

async function fetchBytes(url: string): Promise<ArrayBuffer> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await response.arrayBuffer();
  } catch (cause) {
    // The address holds a token, so it stays out of the message.
    throw new UserError("AVATAR_UNREACHABLE", `The avatar could not be fetched: ${messageOf(cause)}.`, {
      hint: "Check that the server is running. It will be tried again.",
      cause,
    });
  }
}
