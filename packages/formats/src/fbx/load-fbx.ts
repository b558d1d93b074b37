import { resolveObjectURL } from "node:buffer";
import { messageOf } from "@mien/core";
import { Group, Loader, LoadingManager, Texture } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { invalidFbx } from "./errors.ts";
import { type FbxNode, type FbxTree, isZUp, parseFbx } from "./fbx-nodes.ts";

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

/** The loader takes the last bytes of a binary file for its footer. */
const FOOTER = Buffer.alloc(160, "\n");

/** The loader trusts a file, so it gets only the nodes that have been checked, and none of the animation. */
function checkedCopy(bytes: Uint8Array, tree: FbxTree): ArrayBuffer {
  const check = ({ numbers, children }: FbxNode): void => {
    numbers?.();
    children.forEach(check);
  };
  check(tree);
  const copy = new Uint8Array(tree.end + FOOTER.length);
  copy.set(bytes.subarray(0, tree.end));
  copy.set(FOOTER, tree.end);
  // It passes over a node whose name it does not know.
  for (const { name, at } of tree.children.flatMap(({ children }) => children))
    if (name === "AnimationCurve") copy[at]++;
  return copy.buffer;
}

/** Loads an FBX's models with three's loader, which expects a browser: it reads the window's size, and warns on the console. */
export function loadFbx(bytes: Uint8Array, subject: string): Group {
  const tree = parseFbx(bytes, subject);
  const file = checkedCopy(bytes, tree);
  const { warn, error } = console;
  const hasWindow = "window" in globalThis;
  console.warn = console.error = () => {};
  if (!hasWindow) Object.assign(globalThis, { window: { innerWidth: 1, innerHeight: 1 } });
  try {
    const scene = new FBXLoader(new LoadingManager().addHandler(/./, new BlankTextureLoader())).parse(file, "");
    if (!isZUp(tree)) return scene;
    // The loader stands such a scene up by turning its top node, which may be one of the file's own.
    const upright = new Group().applyQuaternion(scene.quaternion).add(scene);
    scene.quaternion.identity();
    return upright;
  } catch (cause) {
    const message = messageOf(cause).replace(/^THREE\.FBXLoader: |\.$/g, "");
    throw invalidFbx(subject, `is damaged, or holds what three's loader cannot read (${message})`, cause);
  } finally {
    Object.assign(console, { warn, error });
    if (!hasWindow) Reflect.deleteProperty(globalThis, "window");
  }
}
