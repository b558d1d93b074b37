import { SourceRegistry } from "@mien/ingest";
import { perform } from "@mien/pipeline";
import { Subject } from "rxjs";

/** A registry whose log runs through the pipeline, as on a server. `log` sees each event first, and may refuse it. */
export function startRegistry(now, log = (_event) => {}, findDevice = (_address, onFound) => onFound("a phone")) {
  const show = new Subject();
  const events = [];
  const shown = [];
  const drivers = new Map();
  show.pipe(perform({ raw: true })).subscribe((frame) => {
    drivers.set(frame.performer, frame.drivers);
    shown.push(frame);
  });
  const record = (event) => {
    log(event);
    events.push(event);
    show.next({ ...event, at: now() });
  };
  const saved = [];
  const registry = new SourceRegistry({
    now,
    log: record,
    driversOf: (performer) => drivers.get(performer) ?? {},
    findDevice,
    saveDevices: (devices) => saved.push(devices),
  });
  return { registry, events, shown, saved };
}
