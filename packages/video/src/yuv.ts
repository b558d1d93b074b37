/**
 * What players and editors assume of a video, whatever it says of itself. Left to convert a canvas, a browser picks
 * another range or matrix, and keeps its colours premultiplied, which gives a transparent picture dark edges.
 */
export const YUV_SPACE = { primaries: "bt709", transfer: "bt709", matrix: "bt709", fullRange: false } as const;

/** BT.709's shares of red, green and blue in each plane, scaled to video range, in 65536ths. */
const [YR, YG, YB] = [11966, 40254, 4064];
const [UR, UG, UB] = [-6596, -22188, 28784];
const [VR, VG, VB] = [28784, -26145, -2639];
const HALF = 32768;

/**
 * Converts what WebGL reads back, premultiplied RGBA from the bottom row up, to the planes of I420, and to an alpha plane
 * after them if `out` has room for one. Both sides are even.
 */
export function toYuv(out: Uint8Array, rgba: Uint8Array, width: number, height: number): void {
  const pixels = width * height;
  const alphaStart = 1.5 * pixels;
  const hasAlpha = out.length > alphaStart;
  for (let y = 0, u = pixels, v = 1.25 * pixels; y < height; y += 2) {
    for (let x = 0; x < width; x += 2) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let cover = 0;
      for (let corner = 0; corner < 4; corner++) {
        const row = y + (corner >> 1);
        const column = x + (corner & 1);
        const from = 4 * ((height - 1 - row) * width + column);
        const to = row * width + column;
        const alpha = hasAlpha ? rgba[from + 3] : 255;
        // A glow can be brighter than its alpha, which a video cannot hold.
        const r = Math.min(rgba[from], alpha);
        const g = Math.min(rgba[from + 1], alpha);
        const b = Math.min(rgba[from + 2], alpha);
        out[to] = 16 + straight(YR * r + YG * g + YB * b, alpha, 255);
        if (hasAlpha) out[alphaStart + to] = alpha;
        red += r;
        green += g;
        blue += b;
        cover += alpha;
      }
      out[u++] = 128 + straight((UR * red + UG * green + UB * blue) >> 2, cover, 4 * 255);
      out[v++] = 128 + straight((VR * red + VG * green + VB * blue) >> 2, cover, 4 * 255);
    }
  }
}

/** Undoes the multiplication by alpha, and rounds to a whole step. */
function straight(value: number, alpha: number, opaque: number): number {
  return ((alpha === opaque || alpha === 0 ? value : ((value * opaque) / alpha) | 0) + HALF) >> 16;
}
