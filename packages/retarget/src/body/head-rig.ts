import { JOINT } from "@mien/core";
import { type Quaternion, Vector3 } from "three";
import type { ModelData } from "../model.ts";
import { conversionFor, type RestPose } from "../rest-pose.ts";
import { lineage } from "../tree.ts";
import { type BodyBone, type BodyRig, toParentSpace } from "./body-rig.ts";
import { squared } from "./facing.ts";

/** A head or bust is never this many times longer than it is thin, and a whole figure always is. */
const FIGURE_SLENDERNESS = 2.5;

/** Where the neck joins a head, as a share of its height. */
const PIVOT_HEIGHT = 0.3;

/** For a head with no bones: turns the whole model about its neck. Null for a model that is not shaped like a head. */
export function createHeadRig(model: ModelData, rest: RestPose, facing: Quaternion): BodyRig | null {
  const meshes = model.meshes.filter(({ node }) => node >= 0);
  if (meshes.length === 0) return null;
  const box = rest.boxOf(meshes);
  const size = box.getSize(new Vector3());
  if (Math.max(...size) > FIGURE_SLENDERNESS * Math.min(...size)) return null;
  const pivot = box.getCenter(new Vector3()).setY(box.min.y + PIVOT_HEIGHT * size.y);

  // A head that was saved in mid-performance is slightly turned, though its mesh was modelled straight.
  const face = meshes.reduce((most, mesh) => (mesh.morphs.length > most.morphs.length ? mesh : most));
  const upright = facing.clone().invert();
  const straightening = squareUp(rest, face.node, upright);

  const tops = new Set(meshes.map(({ node }) => lineage(model.nodes, node)[0]));
  const bones = [...tops].map(
    (node): BodyBone => ({
      node,
      joint: "head",
      units: [],
      moves: true,
      ...conversionFor(rest, node, upright, straightening),
      straightening,
      follows: JOINT.head,
      inherits: JOINT.pelvis,
      anchor: -1,
      holder: -1,
      offset: rest.position(node).sub(pivot).applyQuaternion(straightening),
      toLocal: toParentSpace(rest, node, pivot, upright),
    }),
  );
  return { bones, travel: null };
}

/** Adds to a straightening the small turn that leaves the node square to the canonical axes. */
export function squareUp(rest: RestPose, node: number, straightening: Quaternion): Quaternion {
  const atRest = rest.rotation(node);
  return squared(straightening.clone().multiply(atRest)).multiply(atRest.invert());
}
