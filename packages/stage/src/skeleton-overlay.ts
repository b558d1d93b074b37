import type { Avatar } from "@mien/avatar";
import { JOINTS, type LabanPart } from "@mien/core";
import {
  Color,
  CylinderGeometry,
  Group,
  InstancedMesh,
  MeshBasicMaterial,
  Object3D,
  SphereGeometry,
  Vector3,
} from "three";

/** Warm on the left and cool on the right, so that swapped sides show at a glance. */
export const LABAN_COLOURS: Record<LabanPart, string> = {
  WHOLE: "#e8e8f0",
  TRUNK: "#f2f2f7",
  HEAD_NECK: "#ffd84d",
  ARM_LEFT: "#ff7a45",
  HAND_LEFT: "#ffb38a",
  LEG_LEFT: "#ff4d8d",
  FOOT_LEFT: "#ffa3c6",
  ARM_RIGHT: "#3db2ff",
  HAND_RIGHT: "#a3dbff",
  LEG_RIGHT: "#2fd6a3",
  FOOT_RIGHT: "#a0f0d6",
};

/** In metres. */
const JOINT_RADIUS = 0.013;

const placer = new Object3D();
const end = new Vector3();

/** Draws an avatar's canonical joints over it. Add it to the scene itself: it works in world space. */
export class SkeletonOverlay extends Group {
  readonly #joints: { bone: Object3D; above: Object3D }[];
  readonly #balls: InstancedMesh;
  readonly #sticks: InstancedMesh;

  constructor({ bones }: Avatar) {
    super();
    const boneOf = (joint: number): Object3D | undefined => {
      const { id } = JOINTS[joint];
      return id === "root" ? undefined : bones[id];
    };
    const found = JOINTS.flatMap(({ parent, labanPart }, joint) => {
      const bone = boneOf(joint);
      if (!bone) return [];
      let above = parent;
      while (above > 0 && !boneOf(above)) above = JOINTS[above].parent;
      return { bone, above: boneOf(above) ?? bone, labanPart, stickPart: JOINTS[above].labanPart };
    });
    this.#joints = found;

    const material = new MeshBasicMaterial({
      depthTest: false,
      depthWrite: false,
      transparent: true,
      toneMapped: false,
    });
    const stick = new CylinderGeometry(0.2 * JOINT_RADIUS, 0.65 * JOINT_RADIUS, 1, 8).translate(0, 0.5, 0);
    this.#sticks = new InstancedMesh(stick.rotateX(Math.PI / 2), material, found.length);
    this.#balls = new InstancedMesh(new SphereGeometry(JOINT_RADIUS, 12, 8), material, found.length);
    found.forEach(({ labanPart, stickPart }, i) => {
      this.#balls.setColorAt(i, new Color(LABAN_COLOURS[labanPart]));
      this.#sticks.setColorAt(i, new Color(LABAN_COLOURS[stickPart]));
    });
    [this.#sticks, this.#balls].forEach((mesh, layer) => {
      mesh.frustumCulled = false;
      mesh.renderOrder = 1000 + layer;
      this.add(mesh);
    });
  }

  update(): void {
    this.#joints.forEach(({ bone, above }, i) => {
      bone.getWorldPosition(end);
      above.getWorldPosition(placer.position);
      placer.scale.set(1, 1, placer.position.distanceTo(end));
      placer.lookAt(end);
      placer.updateMatrix();
      this.#sticks.setMatrixAt(i, placer.matrix);
      this.#balls.setMatrixAt(i, placer.matrix.makeTranslation(end));
    });
    this.#sticks.instanceMatrix.needsUpdate = true;
    this.#balls.instanceMatrix.needsUpdate = true;
  }

  /** Frees its instance buffers. Geometry and material go as any mesh's do. */
  release(): void {
    this.#sticks.dispose();
    this.#balls.dispose();
  }
}
