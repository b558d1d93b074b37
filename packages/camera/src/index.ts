export { openDevice } from "./device.ts";
export { Schedule, tasksInUse } from "./schedule.ts";
export { type CameraOptions, type Seen, sendCamera } from "./send-camera.ts";
export type { TaskName } from "./task-names.ts";
export type { FetchModel } from "./tracking-worker.ts";
