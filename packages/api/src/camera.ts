/** The file of each of the camera's tasks. */
export const MODEL_FILES = {
  face: "face_landmarker.task",
  hands: "hand_landmarker.task",
  pose: "pose_landmarker_lite.task",
} as const;

/** Where a model file comes from, and what it must be. */
export interface ModelDownload {
  file: string;
  url: string;
  bytes: number;
  sha256: string;
}

/** `GET /api/camera/models`. */
export interface CameraModels {
  folder: string;
  /** Those that must be downloaded before the camera can start. */
  missing: ModelDownload[];
}

/** The camera's key in `GET /api/status`. */
export interface CameraStatus {
  /** How much of the models has come, 0..1, while they are being downloaded. */
  modelDownload: number | null;
}

/** Files that are tracked, where others are read. */
export const VIDEO_EXTENSIONS = [".mp4", ".m4v", ".mov", ".webm", ".mkv"];

export const isVideoFile = (name: string): boolean =>
  VIDEO_EXTENSIONS.some((extension) => name.toLowerCase().endsWith(extension));
