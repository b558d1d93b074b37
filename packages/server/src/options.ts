import { fileURLToPath } from "node:url";
import type { Notice } from "@mien/api";
import type { ModelOptions } from "./camera/model-store.ts";
import type { ListenOptions } from "./http/http-server.ts";
import type { NatsOptions } from "./relay/nats-link.ts";

/** `dist/`, as seen from the bundle's chunks in `dist/node/`. */
export const BUNDLED_ASSETS = fileURLToPath(new URL("..", import.meta.url));

export interface ServerOptions extends ListenOptions, ModelOptions {
  /** The workspace. Default: `~/Mien`. */
  dir?: string;
  /** A file for the performer `main` to wear in this run. */
  avatar?: string;
  /** Source values and layers only: no calibration, smoothing, correction, idle motion or demo. */
  raw?: boolean;
  /** Phones to ask for frames, and to remember. */
  phones?: string[];
  /** `HOST:PORT` of a program that takes VMC, for this run. */
  vmcOut?: string;
  /** Publishes the stream for relays. */
  nats?: NatsOptions;
  onNotice?: (notice: Notice) => void;
  /** The folder with the built pages and character. Default: the installed package's own. */
  assets?: string;
}

export type ResolvedOptions = ServerOptions & Required<Pick<ServerOptions, "dir" | "host" | "port" | "raw" | "assets">>;
