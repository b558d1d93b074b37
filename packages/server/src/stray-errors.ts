import { config } from "rxjs";

/** A fault in a frame's subscriber comes back with every frame. */
const QUIET_MS = 10_000;

const listeners = new Set<(error: unknown) => void>();

/**
 * rxjs throws a subscriber's error again from a timer, which would end the process and the show with it. Until `close`,
 * such errors go to `report` and the subscriber stays. The server's bundle has its own rxjs, so a host program's is untouched.
 */
export function catchStrayErrors(report: (error: unknown) => void): { close(): void } {
  let quietUntil = 0;
  const listener = (error: unknown): void => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + QUIET_MS;
    report(error);
  };
  listeners.add(listener);
  config.onUnhandledError = (error) => {
    for (const each of listeners) each(error);
  };
  return {
    close() {
      listeners.delete(listener);
      if (listeners.size === 0) config.onUnhandledError = null;
    },
  };
}
