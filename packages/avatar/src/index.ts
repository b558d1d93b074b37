export type { AvatarMapping, AvatarReport, BoneId } from "@mien/retarget";
export * from "./avatar.ts";
export { editShaders } from "./edit-shaders.ts";
