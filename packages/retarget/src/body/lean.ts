import { MathUtils, type Quaternion, Vector3 } from "three";

/** Metres that the head travels for each radian of lean. */
const LEVER = 0.5;
const MOST_LEAN = 16 * MathUtils.DEG2RAD;
/** No one leans this many metres. Such a position was measured from the phone, and says nothing about the trunk. */
const IMPLAUSIBLE = { from: 0.28, to: 0.38 };

const axis = new Vector3();

/** The turn at the waist that carries the head toward `headPosition`, or as far as a standing body goes. */
export function leanToward(out: Quaternion, headPosition: Float32Array | null): Quaternion {
  if (!headPosition) return out.identity();
  const trust = 1 - MathUtils.smoothstep(axis.fromArray(headPosition).length(), IMPLAUSIBLE.from, IMPLAUSIBLE.to);
  const reach = axis.set(axis.z, 0, -axis.x).length();
  return out.setFromAxisAngle(axis.normalize(), trust * MOST_LEAN * Math.tanh(reach / (LEVER * MOST_LEAN)));
}
