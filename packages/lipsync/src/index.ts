export { LIP_SYNC_DELAY, LipSync, type VoiceFace } from "./lip-sync.ts";
