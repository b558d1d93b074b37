import { join } from "node:path";
import type { LinkSets, Links, Status } from "@mien/api";
import { type Problem, UserError } from "@mien/core";
import { defaultWorkspace } from "@mien/files";
import type { UdpDialect } from "@mien/settings";
import { Access, type TokenScope } from "./access.ts";
import { createRoutes, type Own, startFeatures } from "./api.ts";
import { Stage } from "./avatars/stage.ts";
import { leaveAddress } from "./blender/routes.ts";
import { readBuiltIns } from "./built-ins.ts";
import type { Feature, ServerContext } from "./context.ts";
import { DEFAULT_HOST, DEFAULT_PORT, type HttpServer, startHttpServer } from "./http/http-server.ts";
import { openLibraries } from "./library/library.ts";
import { Notifier } from "./notifier.ts";
import { BUNDLED_ASSETS, type ResolvedOptions, type ServerOptions } from "./options.ts";
import { Performers } from "./performers/performers.ts";
import { Show } from "./show.ts";
import { catchStrayErrors } from "./stray-errors.ts";
import { JobWorker } from "./worker/job-worker.ts";
import { SettingsStore } from "./workspace/settings-store.ts";
import { Workspace } from "./workspace/workspace.ts";

/** A running server. Its links and token are those it started with: public ones if it has a public URL. */
export interface MienServer extends Links {
  /** The control token. */
  token: string;
  /** Each app's port; null where it was busy. */
  udp: Partial<Record<UdpDialect, number | null>>;
  dir: string;
  status(): Status;
  links(): LinkSets;
  /** Makes a JSON request of the HTTP API without the network: `call("PUT", "/performers/main/layers/smile")`. */
  call<Answer = unknown>(method: string, path: string, body?: unknown): Promise<Answer>;
  /** Finishes any take, saves the settings and frees every port. */
  close(): Promise<void>;
  /** Resolves, with the cause, if the server has had to close by itself because another took its workspace. */
  failure: Promise<Problem>;
}

export async function startServer(options: ServerOptions = {}): Promise<MienServer> {
  const parts: { close?(): unknown }[] = [];
  const own: Own = (part) => {
    parts.unshift(part);
    return part;
  };
  const closeAll = async (): Promise<void> => {
    for (const part of parts) await part.close?.();
  };
  let closing: Promise<void> | null = null;
  try {
    const context = await openContext(withDefaults(options), own);
    const server = await assemble(context, own);
    const close = (): Promise<void> => (closing ??= closeAll());
    const failure = context.workspace.lock.lost.then(async (loss) => {
      context.notifier.fail(loss);
      await close().catch(context.notifier.fail);
      return loss.toJSON();
    });
    return { ...server, close, failure };
  } catch (error) {
    await closeAll();
    throw error;
  }
}

function withDefaults(options: ServerOptions): ResolvedOptions {
  const {
    dir = defaultWorkspace(),
    host = DEFAULT_HOST,
    port = DEFAULT_PORT,
    raw = false,
    assets = BUNDLED_ASSETS,
  } = options;
  return { ...options, dir, host, port, raw, assets };
}

export async function openContext(options: ResolvedOptions, own: Own): Promise<ServerContext> {
  const notifier = new Notifier();
  notifier.notices.subscribe(options.onNotice);
  own(catchStrayErrors(notifier.fail));
  const workspace = own(await Workspace.open(options.dir));
  const settings = own(await SettingsStore.open(join(workspace.dir, "settings.json"), notifier, workspace.lock));
  const access = await Access.open(join(workspace.dir, "tokens.json"));
  const show = own(new Show({ raw: options.raw, onError: notifier.fail }));
  const { avatar: builtInAvatar, gestures } = await readBuiltIns(options.assets);
  const libraries = openLibraries(workspace, own(new JobWorker(options.assets)), gestures);
  const services = { options, notifier, workspace, settings, access, show, libraries };
  const performers = own(Performers.open({ ...services, builtInAvatar }));
  const stage = await Stage.open({ ...services, performers }, builtInAvatar);
  await performers.restoreLayers();
  return { ...services, performers, stage };
}

async function assemble(context: ServerContext, own: Own): Promise<Omit<MienServer, "close" | "failure">> {
  const { access, options, workspace } = context;
  const status = (): Status => Object.assign({}, ...parts.map((feature) => feature.status?.()));
  const links = (): LinkSets => linkSets(http, access, status().addresses.at(0)?.address);
  const features = await startFeatures(context, own, status);
  const parts = Object.values(features) as Feature[];
  const app = createRoutes(context, features, { status, links });
  const sockets = parts.flatMap((feature) => feature.sockets ?? []);
  const http = own(
    await startHttpServer(
      { app, sockets, tokens: access, assets: options.assets, pages: ["studio", "viewer"] },
      options,
    ),
  );

  const udpListeners = status().listeners.filter(({ transport }) => transport === "udp");
  const startLinks = links();
  own(await leaveAddress(workspace.dir, startLinks.local.api));
  return {
    ...(startLinks.public ?? startLinks.local),
    token: access.token("control"),
    udp: Object.fromEntries(udpListeners.map(({ dialect, port, problem }) => [dialect, problem ? null : port])),
    dir: workspace.dir,
    status,
    links,
    async call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
      const headers = { Authorization: `Bearer ${access.token("control")}` };
      const response = await app.request(`/api${path}`, { method, headers, body: JSON.stringify(body) });
      if (response.ok) return response.json();
      const { code, message, hint }: Problem = await response.json();
      throw new UserError(code, message, { hint });
    },
  };
}

function linksAt(root: URL, access: Access): Links {
  const link = (path: string, scope: TokenScope, scheme = "http"): string =>
    `${root.href.replace(/^http/, scheme)}${path}?token=${access.token(scope)}`;
  return {
    studio: link("studio/", "control"),
    viewer: link("viewer/", "view"),
    cues: link("studio/cues.html", "cue"),
    ingest: link("ingest", "ingest", "ws"),
    stream: link("stream", "view", "ws"),
    api: `${root.href}api`,
  };
}

/** The server's addresses from each place that can reach it, each with the token that it needs. */
function linkSets(http: HttpServer, access: Access, lanAddress: string | undefined): LinkSets {
  return {
    local: linksAt(http.directUrl(), access),
    lan: lanAddress ? linksAt(http.directUrl(lanAddress), access) : null,
    public: http.publicUrl && linksAt(http.publicUrl, access),
  };
}
