import type { Hono } from "hono";
import type { Access } from "./access.ts";
import type { OnStage } from "./avatars/on-stage.ts";
import type { Bulletin } from "./bulletin.ts";
import type { SocketRoute } from "./http/sockets.ts";
import type { Libraries } from "./library/libraries.ts";
import type { ResolvedOptions } from "./options.ts";
import type { Show } from "./show.ts";
import type { SettingsStore } from "./workspace/settings-store.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** What every feature of the server may use. */
export interface ServerContext {
  options: ResolvedOptions;
  workspace: Workspace;
  settings: SettingsStore;
  access: Access;
  show: Show;
  bulletin: Bulletin;
  libraries: Libraries;
  stage: OnStage;
}

/** One part of the server. */
export interface Feature<Status extends object = object> {
  /** Mounted under `/api`, behind the control token. */
  routes?: Hono;
  /** Mounted under `/api`, and open to the cue token as well. */
  cueRoutes?: Hono;
  sockets?: SocketRoute[];
  /** Its keys in `GET /api/status`. */
  status?(): Status;
  close?(): void | Promise<void>;
}
