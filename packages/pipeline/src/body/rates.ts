/** The share of the way that a first-order lag with the time constant `seconds` covers in `dt`. */
export function approach(dt: number, seconds: number): number {
  return 1 - Math.exp(-dt / seconds);
}
