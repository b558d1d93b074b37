import { roundTo } from "@mien/core";
import { MathUtils, PerspectiveCamera } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { offsetOf, type View } from "./camera-rig.ts";
import { FIELD_OF_VIEW } from "./framing.ts";

/**
 * Lets the user drag a view about, within the limits of a saved shot. The controls move a stand-in about the origin, in
 * units of the preset's distance. Gives the way to end it.
 */
export function watchOrbit(element: HTMLElement, current: () => View, onMove: (view: View) => void): () => void {
  const controls = new OrbitControls(new PerspectiveCamera(FIELD_OF_VIEW), element);
  Object.assign(controls, {
    minDistance: 0.25,
    maxDistance: 4,
    maxTargetRadius: 2,
    minPolarAngle: MathUtils.degToRad(1),
    maxPolarAngle: MathUtils.degToRad(179),
  });
  let isHeld = false;
  controls.addEventListener("start", () => {
    const view = current();
    isHeld = false;
    controls.target.fromArray(view.pan);
    offsetOf(controls.object.position, 1 / view.zoom, view).add(controls.target);
    controls.update();
    isHeld = true;
  });
  controls.addEventListener("change", () => {
    if (!isHeld) return;
    const { x, y, z } = controls.target;
    onMove({
      orbit: roundTo(MathUtils.radToDeg(controls.getAzimuthalAngle()), 2),
      tilt: roundTo(90 - MathUtils.radToDeg(controls.getPolarAngle()), 2),
      zoom: roundTo(1 / controls.getDistance(), 3),
      pan: [roundTo(x, 4), roundTo(y, 4), roundTo(z, 4)],
    });
  });
  return () => controls.dispose();
}
