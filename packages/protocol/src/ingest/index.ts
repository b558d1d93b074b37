export * from "./apps.ts";
export * from "./host-and-port.ts";
export * from "./messages.ts";
export * from "./mirror-face.ts";
export { describeValue, isUsableNumber, normalizeQuaternion } from "./numbers.ts";
export * from "./phone.ts";
export * from "./read-message.ts";
export * from "./write-message.ts";
