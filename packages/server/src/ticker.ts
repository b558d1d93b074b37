const TICK_MS = 1000 / 60;

/** Calls `tick` 60 times a second until the returned function is called. An interval would round to 16 ms and drift. */
export function startTicker(tick: () => void): () => void {
  let due = performance.now();
  let timer: NodeJS.Timeout;
  const schedule = (): void => {
    const nowMs = performance.now();
    due += TICK_MS;
    if (due < nowMs) due = nowMs + TICK_MS;
    timer = setTimeout(
      () => {
        schedule();
        tick();
      },
      Math.round(due - nowMs),
    );
  };
  schedule();
  return () => clearTimeout(timer);
}
