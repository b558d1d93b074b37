// Loaded by the commands that read motion. Importing these packages whole would load the server and run its worker.
export { howToConvertModel, isVideoFile, VIDEO_FORMATS } from "@mien/api";
export {
  convert,
  describeMotion,
  howToConvert,
  motionFrames,
  motionKindOf,
  OUTPUT_FORMATS,
  openMotion,
  parseFrameRate,
  summarizeMotion,
} from "@mien/formats";
export { chooseMoments, pickSnapshots, readCredits, saveSnapshots, spanAround } from "@mien/takes";
