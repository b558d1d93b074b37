import { basename } from "node:path";
import { watch } from "chokidar";
import { debounceTime, Observable } from "rxjs";

/** Emits shortly after a file, or anything in a folder, has changed, and once when the watch has begun. */
export function watchPath(path: string): Observable<void> {
  return new Observable<void>((subscriber) => {
    const watcher = watch(path, { ignoreInitial: true, ignored: (file) => basename(file).endsWith(".partial") });
    const changed = (): void => subscriber.next();
    // A watch that fails, as when the system runs out of them, only means no reloading: every use reads the file anew.
    watcher
      .on("all", changed)
      .on("ready", changed)
      .on("error", () => {});
    return () => void watcher.close();
  }).pipe(debounceTime(75));
}
