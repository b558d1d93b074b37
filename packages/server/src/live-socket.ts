import type { LiveMessage, Status } from "@mien/api";
import { DEFAULT_PERFORMER, roundTo } from "@mien/core";
import { auditTime, filter, interval, map, merge, type Observable, share, startWith } from "rxjs";
import { WebSocketServer } from "ws";
import type { Feature, ServerContext } from "./context.ts";
import type { Demo } from "./demo.ts";
import { faceSteps } from "./performers/performer.ts";
import type { Studios } from "./takes/studios.ts";

const STATUS_MS = 250;
const METERS_MS = 33;
/** Past this, a page has stopped reading. It is dropped, and gets everything anew when it reconnects. */
const MAX_BUFFERED_BYTES = 4 * 2 ** 20;

const toMeters = (face: Float32Array): number[] => Array.from(face, (value) => roundTo(value, 3));

/** Keeps open studios up to date, so that they agree with each other and with every script. */
export function startLiveSocket(
  { settings, notifier, show }: ServerContext,
  demo: Demo,
  studios: Studios,
  status: () => Status,
): Feature {
  const server = new WebSocketServer({ noServer: true, maxPayload: 125 });
  const cued = show.events.pipe(filter(({ type }) => type === "layer" || type === "release" || type === "stage"));
  const statusMessage = (): LiveMessage => ({ type: "status", status: status() });
  const statuses = merge(interval(STATUS_MS), cued, notifier.requests).pipe(auditTime(20), map(statusMessage), share());

  const messagesFor = (performer: string): Observable<LiveMessage> =>
    merge(
      settings.select((current): LiveMessage => ({ type: "settings", settings: current })),
      statuses.pipe(startWith(statusMessage())),
      notifier.changes.pipe(map((topic): LiveMessage => ({ type: "changed", topic }))),
      notifier.notices.pipe(map((notice): LiveMessage => ({ type: "notice", notice }))),
      interval(METERS_MS).pipe(
        map(() => demo.latest(performer)),
        map((frame): LiveMessage => ({ type: "meters", t: frame?.t ?? 0, ...faceSteps(frame, toMeters) })),
      ),
    );

  return {
    sockets: [
      {
        path: "/api/live",
        scope: "control",
        upgrade: (request, socket, head, query) =>
          server.handleUpgrade(request, socket, head, (page) => {
            const sending = messagesFor(query.get("performer") ?? DEFAULT_PERFORMER).subscribe((message) => {
              if (page.bufferedAmount > MAX_BUFFERED_BYTES) page.terminate();
              else page.send(JSON.stringify(message));
            });
            const studio = query.get("studio");
            if (studio) studios.add(studio, page);
            page.on("error", () => page.terminate()).once("close", () => sending.unsubscribe());
          }),
      },
    ],
  };
}
