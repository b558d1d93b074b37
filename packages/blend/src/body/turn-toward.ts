/**
 * Slerps one quaternion of a flat array toward another, in place and the short way, to within a tenth of a degree.
 * Blending spends most of its time here, so it does without trigonometry.
 */
export function turnToward(
  out: Float32Array,
  at: number,
  targets: ArrayLike<number>,
  start: number,
  amount: number,
): void {
  const x = out[at];
  const y = out[at + 1];
  const z = out[at + 2];
  const w = out[at + 3];
  const dot = x * targets[start] + y * targets[start + 1] + z * targets[start + 2] + w * targets[start + 3];

  // A straight line between them runs fastest in the middle. This fit evens it out (Kapoulkine, "Approximating slerp").
  const near = Math.abs(dot);
  const middle = amount - 0.5;
  const atEnds = 1.0904 + near * (-3.2452 + near * (3.55645 - near * 1.43519));
  const inMiddle = 0.848013 + near * (-1.06021 + near * 0.215638);
  const even = amount + amount * middle * (amount - 1) * (atEnds * middle * middle + inMiddle);

  const kept = 1 - even;
  const taken = dot < 0 ? -even : even;
  const unit = 1 / Math.sqrt(kept * kept + even * even + 2 * kept * even * near);
  out[at] = (x * kept + targets[start] * taken) * unit;
  out[at + 1] = (y * kept + targets[start + 1] * taken) * unit;
  out[at + 2] = (z * kept + targets[start + 2] * taken) * unit;
  out[at + 3] = (w * kept + targets[start + 3] * taken) * unit;
}
