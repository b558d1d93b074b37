/** Prints one measured row. `mien`, `peer` and `result` are text with their units; `met` comes from the figures. */
export function report({ what, mien, peer, result, target, met }) {
  const verdict = target ? `  (target ${target}: ${met ? "met" : "MISSED"})` : "";
  console.log(
    [what, `  Mien    ${mien}`, peer && `  peer    ${peer}`, result && `  result  ${result}${verdict}`, ""]
      .filter((line) => line !== undefined)
      .join("\n"),
  );
}

export function percentile(values, fraction) {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(fraction * sorted.length))];
}

export const median = (values) => percentile(values, 0.5);
