// Loaded by `mien check` apart from motion-files.ts, which an avatar does not need.
export { AVATAR_FILE, MAPPING_FILE } from "@mien/api";
export { describeAvatarReport, readAvatarFile, readMappingFile } from "@mien/formats";
