export * from "./render-video.ts";
