import type { VRM } from "@pixiv/three-vrm";

/** Spring bones fly apart on a longer step. */
const LONGEST_STEP = 1 / 20;
/** After this many seconds unseen, as in a hidden tab or OBS scene, they would have come to rest. */
const PAUSE = 0.25;

const doNothing = (): void => {};

/** `vrm.update` in two halves, so that a performance can go between a clip's pose and the springs that follow it. */
export class VrmSteps {
  readonly #vrm: VRM;

  constructor(vrm: VRM) {
    this.#vrm = vrm;
  }

  /** Most render loops call `vrm.update` already, and it would put the model back in its T-pose. Gives the way back. */
  replaceUpdate(): () => void {
    const { update } = this.#vrm;
    this.#vrm.update = doNothing;
    return () => update !== doNothing && Object.assign(this.#vrm, { update });
  }

  beforePose(seconds: number): void {
    const { humanoid, lookAt, expressionManager } = this.#vrm;
    humanoid.update();
    lookAt?.update(seconds);
    expressionManager?.update();
  }

  /** With no time passed, or after a pause, the springs are put at rest on the new pose. */
  afterPose(seconds: number): void {
    const { scene, nodeConstraintManager, springBoneManager, materials = [] } = this.#vrm;
    nodeConstraintManager?.update();
    if (seconds > 0 && seconds < PAUSE) springBoneManager?.update(Math.min(seconds, LONGEST_STEP));
    else if (springBoneManager) {
      scene.updateWorldMatrix(true, true);
      springBoneManager.reset();
    }
    for (const material of materials) (material as { update?(seconds: number): void }).update?.(seconds);
  }
}
