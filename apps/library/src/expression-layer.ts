import type { Expression } from "@mien/core";
import { DEFAULT_LAYER_OPTIONS, type FaceLayer, type LayerOptions } from "@mien/protocol";

/** A layer for `FaceLayers.set`, under the expression's name and with the server's defaults. */
export function expressionLayer(
  { name, face_units }: Pick<Expression, "name" | "face_units">,
  options: Partial<LayerOptions> = {},
): FaceLayer {
  return { kind: "face", name, units: face_units, ...DEFAULT_LAYER_OPTIONS, ...options };
}
