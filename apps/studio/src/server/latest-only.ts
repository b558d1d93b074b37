/**
 * Runs one task at a time and, of those that pile up meanwhile, only the last. A slider then sends as fast as the
 * server answers, and its last value always arrives last. Each call settles when nothing is left to run.
 */
export function latestOnly(): (task: () => unknown) => Promise<void> {
  let waiting: (() => unknown) | null = null;
  let running: Promise<void> | null = null;
  const drain = async (): Promise<void> => {
    while (waiting) {
      const task = waiting;
      waiting = null;
      try {
        await task();
      } catch (error) {
        if (!waiting) throw error;
      }
    }
  };
  return (task) => {
    waiting = task;
    running ??= drain().finally(() => {
      running = null;
    });
    return running;
  };
}
