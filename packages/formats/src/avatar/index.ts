export * from "./describe-report.ts";
export { MAX_AVATAR_BYTES } from "./errors.ts";
export { joinGlb, splitGlb } from "./glb.ts";
export { importAvatar } from "./import-avatar.ts";
export * from "./mapping-file.ts";
export * from "./read-avatar.ts";
