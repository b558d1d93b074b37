/** MediaPipe's three tasks, in the order in which they matter. */
export const TASK_NAMES = ["face", "hands", "pose"] as const;
export type TaskName = (typeof TASK_NAMES)[number];
