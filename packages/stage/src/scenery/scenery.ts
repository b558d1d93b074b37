import type { UserError } from "@mien/core";
import { DEFAULT_STAGE, type Prop, type StageState } from "@mien/settings";
import {
  Euler,
  Group,
  MathUtils,
  Matrix4,
  type Mesh,
  type Object3D,
  type Texture,
  Vector3,
  type WebGLRenderer,
} from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { meshesIn } from "../materials.ts";
import { disposeModel, fetchBytes } from "../model-loader.ts";
import type { Performer } from "../performer.ts";
import type { Lamps } from "../scene.ts";
import { Backdrop, decodePicture } from "./backdrop.ts";
import { ContactShadow } from "./contact-shadow.ts";
import { Files } from "./files.ts";
import { Lighting, narrowRimLights, tintOf } from "./lighting.ts";
import { type Mount, measureMounts } from "./mounts.ts";
import { Toon } from "./toon.ts";

const PROPS_KEPT = 8;

interface Hooks {
  loadModel(url: string): Promise<GLTF>;
  onError(error: UserError): void;
}

interface Model {
  holder: Group;
  meshes: Mesh[];
}

type ShownProp = StageState["props"][number];

const keyOf = ({ performer, name, file }: ShownProp): string => JSON.stringify([performer, name, file]);

/** All that the plain stage does without, and so is fetched only by a page that needs it: looks, backdrops and props. */
export class Scenery {
  readonly #lamps: Lamps;
  readonly #lighting: Lighting;
  readonly #toon = new Toon();
  readonly #backdrop = new Backdrop();
  readonly #pictures: Files<Texture<ImageBitmap>>;
  readonly #models: Files<Model>;
  readonly #mounts = new WeakMap<Performer, Record<Prop["joint"], Mount>>();
  readonly #contacts = new Map<Performer, ContactShadow>();
  /** The way back from the toon look, by the meshes of each avatar or prop that has it. */
  readonly #flattened = new Map<Mesh[], () => void>();
  readonly #narrowed = new Map<Mesh[], () => void>();
  #state = DEFAULT_STAGE;
  #performers = new Map<string, Performer>();
  #attached: (Mount & { holder: Object3D })[] = [];
  /** The last picture stays until the next has loaded. */
  #picture: Texture<ImageBitmap> | null = null;

  constructor(lamps: Lamps, { loadModel, onError }: Hooks) {
    this.#lamps = lamps;
    this.#lighting = new Lighting(lamps);
    lamps.scene.add(this.#backdrop);
    const hooks = { onError, onLoad: () => this.#arrange() };
    this.#pictures = new Files<Texture<ImageBitmap>>({
      ...hooks,
      noun: "picture",
      kept: 1,
      load: async (url) => decodePicture(await fetchBytes(url)),
      dispose: (texture) => {
        if (this.#picture === texture) this.#picture = null;
        texture.dispose();
        texture.image.close();
      },
    });
    this.#models = new Files<Model>({
      ...hooks,
      noun: "prop",
      kept: PROPS_KEPT,
      async load(url) {
        const { scene } = await loadModel(url);
        const holder = Object.assign(new Group().add(scene), { matrixAutoUpdate: false });
        return { holder, meshes: meshesIn(scene) };
      },
      dispose: ({ holder }) => disposeModel(holder.removeFromParent()),
    });
  }

  /** Resolves once each of its files has loaded or failed. */
  async set(state: StageState, performers: Map<string, Performer>): Promise<void> {
    this.#state = state;
    this.#performers = performers;
    const { picture, props } = state;
    const loading = [
      this.#pictures.want(new Map(picture ? [[picture, picture]] : [])),
      this.#models.want(new Map(props.map((prop) => [keyOf(prop), prop.file]))),
    ];
    this.#arrange();
    await Promise.all(loading);
  }

  /** Follows the performers, once they are posed. */
  update(renderer: WebGLRenderer, hasBackdrop: boolean): void {
    const { width, height } = renderer.domElement;
    this.#backdrop.visible = hasBackdrop && Boolean(this.#picture ?? this.#state.gradient);
    this.#backdrop.update(this.#picture, width / height);
    this.#lighting.update(renderer, this.#performers.values());
    for (const contact of this.#contacts.values()) contact.update();
    for (const { holder, carrier, matrix } of this.#attached) {
      carrier.updateWorldMatrix(true, false);
      holder.matrix.multiplyMatrices(carrier.matrixWorld, matrix);
      holder.updateMatrixWorld(true);
    }
  }

  dispose(): void {
    void this.set(DEFAULT_STAGE, new Map());
    for (const files of [this.#pictures, this.#models]) void files.want(new Map(), 0);
    disposeModel(this.#backdrop);
  }

  #arrange(): void {
    const { look, light, background, gradient, picture } = this.#state;
    this.#picture = picture ? (this.#pictures.get(picture) ?? this.#picture) : null;
    this.#backdrop.setColours(background, gradient);
    this.#lighting.set(this.#state);
    this.#toon.uniforms.toonDirection.value.copy(this.#lighting.direction);
    this.#toon.uniforms.toonTint.value.copy(tintOf(light));

    const performers = [...this.#performers.values()];
    const models = [...performers, ...this.#attachProps()].map(({ meshes }) => meshes);
    for (const meshes of models) this.#lighting.shade(meshes);
    keepOnly(
      this.#flattened,
      look === "toon" ? models : [],
      (meshes) => this.#toon.apply(meshes),
      (undo) => undo(),
    );
    keepOnly(this.#narrowed, look === "toon" || look === "plain" ? [] : models, narrowRimLights, (undo) => undo());
    keepOnly(
      this.#contacts,
      this.#lighting.hasShadows ? performers : [],
      (performer) => {
        const contact = new ContactShadow(performer);
        this.#lamps.scene.add(contact);
        return contact;
      },
      (contact) => disposeModel(contact.removeFromParent()),
    );
  }

  #attachProps(): Model[] {
    for (const { holder } of this.#attached.splice(0)) holder.removeFromParent();
    return this.#state.props.flatMap((prop) => {
      const [model, performer] = [this.#models.get(keyOf(prop)), this.#performers.get(prop.performer)];
      if (!model || !performer) return [];
      const mounts = this.#mounts.get(performer) ?? measureMounts(performer);
      this.#mounts.set(performer, mounts);
      const { carrier, matrix } = mounts[prop.joint];
      this.#attached.push({ holder: model.holder, carrier, matrix: offsetOf(prop).premultiply(matrix) });
      this.#lamps.scene.add(model.holder);
      return model;
    });
  }
}

function offsetOf({ position, rotation, scale }: ShownProp): Matrix4 {
  const [x, y, z] = rotation.map(MathUtils.degToRad);
  return new Matrix4()
    .makeRotationFromEuler(new Euler(x, y, z, "YXZ"))
    .scale(new Vector3().setScalar(scale))
    .setPosition(...position);
}

/** Gives a map these keys and no others. */
function keepOnly<Key, Value>(
  map: Map<Key, Value>,
  keys: Key[],
  make: (key: Key) => Value,
  end: (value: Value) => void,
): void {
  for (const [key, value] of map) if (!keys.includes(key) && map.delete(key)) end(value);
  for (const key of keys) if (!map.has(key)) map.set(key, make(key));
}
