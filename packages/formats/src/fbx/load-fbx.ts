import { resolveObjectURL } from "node:buffer";
import { messageOf } from "@mien/core";
import { Group, Loader, LoadingManager, Texture } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import type { Warn } from "../input.ts";
import { checkArrays } from "./check-arrays.ts";
import { invalidFbx } from "./errors.ts";

/** Opens and fetches nothing. A texture's `userData.source` is its embedded image, a data URL or a file's name. */
class BlankTextureLoader extends Loader {
  readonly #embedded = new Map<string, unknown>();

  override load(url: string): Texture {
    if (url.startsWith("blob:") && !this.#embedded.has(url)) {
      this.#embedded.set(url, resolveObjectURL(url));
      URL.revokeObjectURL(url);
    }
    return Object.assign(new Texture(), { userData: { source: this.#embedded.get(url) ?? url } });
  }
}

/** Parses an FBX with three's loader, which expects a browser: it reads the window's size, and warns on the console. */
export function loadFbx(bytes: Uint8Array, subject: string, warn: Warn): Group {
  checkArrays(bytes, subject);
  const { warn: consoleWarn, error: consoleError } = console;
  const hasWindow = "window" in globalThis;
  let isZUp = false;
  console.warn = console.error = (message: unknown) => {
    isZUp ||= /Z-UP/.test(String(message));
    if (/multiple layers/.test(String(message)))
      warn(`${subject} has several animation layers; only the first was read.`);
  };
  if (!hasWindow) Object.assign(globalThis, { window: { innerWidth: 1, innerHeight: 1 } });
  try {
    const manager = new LoadingManager().addHandler(/./, new BlankTextureLoader());
    const scene = new FBXLoader(manager).parse(new Uint8Array(bytes).buffer, "");
    if (!isZUp) return scene;
    // The loader stands such a scene up by turning its top node, which that node's own keys would undo.
    const upright = new Group().applyQuaternion(scene.quaternion).add(scene);
    scene.quaternion.identity();
    return Object.assign(upright, { animations: scene.animations });
  } catch (cause) {
    const message = messageOf(cause).replace(/^THREE\.FBXLoader: |\.$/g, "");
    const version = /version not supported.*?(\d+)/.exec(message)?.[1];
    if (version) throw invalidFbx(subject, `is FBX version ${Number(version) / 1000}, which is too old to read`, cause);
    if (/Unknown format|version number/.test(message)) throw invalidFbx(subject, "is not an FBX file", cause);
    throw invalidFbx(subject, `is cut short or damaged, or holds what three's loader cannot read (${message})`, cause);
  } finally {
    Object.assign(console, { warn: consoleWarn, error: consoleError });
    if (!hasWindow) Reflect.deleteProperty(globalThis, "window");
  }
}
