import type { Links } from "@mien/protocol";
import type { Access, Door } from "./access.ts";

/** The addresses under a site's root, each with the token of its door. */
export function linksAt(root: URL, access: Access): Links {
  const link = (path: string, door: Door, scheme = "http"): string =>
    `${root.href.replace(/^http/, scheme)}${path}?token=${access.token(door)}`;
  return {
    studio: link("studio/", "control"),
    viewer: link("viewer/", "view"),
    cues: link("studio/cues.html", "cue"),
    ingest: link("ingest", "ingest", "ws"),
    stream: link("stream", "view", "ws"),
    api: `${root.href}api`,
  };
}
