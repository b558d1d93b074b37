export { MAX_AVATAR_BYTES } from "./broken.ts";
export * from "./describe-report.ts";
export { joinGlb, splitGlb } from "./glb.ts";
export * from "./read-avatar.ts";
