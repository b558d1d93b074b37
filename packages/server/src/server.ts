import { homedir } from "node:os";
import { join } from "node:path";
import type { Links, SourcesStatus, UdpDialect } from "@mien/protocol";
import { Access } from "./access.ts";
import { BUNDLED_ASSETS } from "./assets.ts";
import { serveAvatar } from "./avatars/file-route.ts";
import { OnStage } from "./avatars/on-stage.ts";
import { startBody } from "./body/index.ts";
import { Bulletin } from "./bulletin.ts";
import type { Feature, ServerContext } from "./context.ts";
import { startFace } from "./face/index.ts";
import { createApp, requireToken } from "./http/app.ts";
import { DEFAULT_PORT, openFront } from "./http/front.ts";
import { LayerStack } from "./layers/layer-stack.ts";
import { startLayerRoutes } from "./layers/routes.ts";
import { openLibraries } from "./library/libraries.ts";
import { startLibraries } from "./library/routes.ts";
import { linksAt } from "./links.ts";
import type { ResolvedOptions, ServerOptions } from "./options.ts";
import { startPerformers } from "./performers.ts";
import { Show } from "./show.ts";
import { startSnapshots } from "./snapshots/index.ts";
import { startSources } from "./sources/index.ts";
import { startStream } from "./stream/index.ts";
import { startTakes } from "./takes/index.ts";
import { startTicker } from "./ticker.ts";
import { startVmcOut } from "./vmc-out/index.ts";
import { startSettingsRoutes } from "./workspace/settings-routes.ts";
import { SettingsStore } from "./workspace/settings-store.ts";
import { Workspace } from "./workspace/workspace.ts";

export interface MienServer extends Links {
  token: string;
  udp: Partial<Record<UdpDialect, number | null>>;
  close(): Promise<void>;
}

export async function startServer(given: ServerOptions = {}): Promise<MienServer> {
  const options: ResolvedOptions = {
    ...given,
    dir: given.dir ?? join(homedir(), "Mien"),
    host: given.host ?? "0.0.0.0",
    port: given.port ?? DEFAULT_PORT,
    raw: given.raw ?? false,
    assets: given.assets ?? BUNDLED_ASSETS,
  };
  const closers: (() => unknown)[] = [];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  const own = <Part extends { close?(): unknown }>(part: Part): Part => {
    closers.push(() => part.close?.());
    return part;
  };
  try {
    const bulletin = new Bulletin();
    bulletin.notices.subscribe(options.onNotice);
    const workspace = own(await Workspace.open(options.dir));
    const settings = own(await SettingsStore.open(join(workspace.dir, "settings.json"), bulletin));
    const access = await Access.open(join(workspace.dir, "tokens.json"));
    const show = own(new Show({ raw: options.raw, onError: bulletin.fail }));
    const stage = await OnStage.open(options, settings);
    const context: ServerContext = {
      options,
      bulletin,
      workspace,
      settings,
      access,
      show,
      stage,
      libraries: openLibraries(workspace),
    };
    const layers = new LayerStack(context);
    const features: Feature[] = [
      startPerformers(context),
      startSettingsRoutes(context),
      own(startLibraries(context)),
      startLayerRoutes(context, layers),
    ];
    await layers.restore();
    for (const start of [startStream, startVmcOut, startTakes, startSnapshots, startFace, startBody, startSources]) {
      features.push(own(await start(context)));
    }
    closers.push(startTicker(() => show.log({ type: "tick" })));
    const status = (): Partial<SourcesStatus> => Object.assign({}, ...features.map((feature) => feature.status?.()));
    const app = createApp(bulletin.fail);
    app.get(
      "/avatars/:hash",
      requireToken(access, "view"),
      serveAvatar((hash) => stage.file(hash)),
    );
    app.use("/api/*", requireToken(access, "control"), async (request, next) => {
      await next();
      if (request.req.method !== "GET") await settings.saved();
    });
    app.get("/api/status", (request) => request.json(status()));
    for (const { routes } of features) if (routes) app.route("/api", routes);
    const sockets = features.flatMap((feature) => feature.sockets ?? []);
    const front = own(
      await openFront({ app, sockets, gate: access, assets: options.assets, pages: ["studio", "viewer"] }, options),
    );
    const udp = Object.fromEntries(
      (status().listeners ?? [])
        .filter(({ transport }) => transport === "udp")
        .map(({ dialect, port, problem }) => [dialect, problem ? null : port]),
    );
    return { ...linksAt(front.directUrl(), access), token: access.token("control"), udp, close };
  } catch (error) {
    await close();
    throw error;
  }
}
