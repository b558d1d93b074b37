export type { CastMember } from "./cast.ts";
export * from "./cast-of.ts";
export * from "./element.ts";
export type { Framing } from "./framing.ts";
export { LABAN_COLOURS } from "./skeleton-overlay.ts";
export * from "./stage.ts";
export type { StillOptions } from "./still.ts";
