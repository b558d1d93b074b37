import type { Landmarks, Point } from "@mien/landmarks";
import { useSignalEffect } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { seen } from "./camera.ts";

const WIDTH = 640;
/** Runs of MediaPipe's points that are joined by lines. */
const FINGERS = [0, 1, 2, 3, 4].map((finger) => [0, ...[1, 2, 3, 4].map((joint) => 4 * finger + joint)]);
const LIMBS = [
  [15, 13, 11, 12, 14, 16],
  [11, 23, 24, 12],
];

function drawLines(context: CanvasRenderingContext2D, points: readonly Point[], runs: number[][]): void {
  const { width, height } = context.canvas;
  for (const run of runs) {
    context.beginPath();
    for (const index of run) context.lineTo(points[index].x * width, points[index].y * height);
    context.stroke();
  }
}

function draw(context: CanvasRenderingContext2D, { width, height, face, hands, pose }: Landmarks): void {
  const { canvas } = context;
  Object.assign(canvas, { width: WIDTH, height: Math.round((WIDTH * height) / width) });
  Object.assign(context, { lineCap: "round", lineJoin: "round", lineWidth: 4, strokeStyle: "#8b90a5" });
  if (pose) drawLines(context, pose.points, LIMBS);
  context.fillStyle = context.strokeStyle = getComputedStyle(canvas).color;
  for (const { x, y } of face?.points ?? []) context.fillRect(x * canvas.width - 1, y * canvas.height - 1, 2, 2);
  for (const { points } of hands ?? []) drawLines(context, points, FINGERS);
}

function Picture({ stream }: { stream: MediaStream }): VNode {
  const video = useRef<HTMLVideoElement>(null);
  useEffect(() => {
    if (video.current) video.current.srcObject = stream;
  }, [stream]);
  return <video ref={video} autoPlay muted playsInline />;
}

/** What the tracker finds, as in a mirror, over the camera's own picture if `stream` is given. */
export function CameraPreview({ stream }: { stream: MediaStream | null }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const shown = useRef<Landmarks | null>(null);
  useSignalEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!seen.value || !context || document.hidden) return;
    const { landmarks, inUse } = seen.value;
    // A task that only sat this picture out keeps what it last found.
    const kept = Object.fromEntries(inUse.map((task) => [task, shown.current?.[task]]));
    shown.current = { ...kept, ...landmarks };
    draw(context, shown.current);
  });
  return (
    <div class="camera-preview" role="img" aria-label="What the camera tracks">
      {stream && <Picture stream={stream} />}
      <canvas ref={canvas} />
    </div>
  );
}
