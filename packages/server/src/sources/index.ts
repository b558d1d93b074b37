import type { LanAddress, SourcesStatus } from "@mien/api";
import { quote, validate } from "@mien/core";
import { diagnose, Listeners, lanAddresses, PhoneCaller, SocketEndpoint } from "@mien/ingest";
import { phoneSchema } from "@mien/settings";
import { interval, Subscription } from "rxjs";
import type { ServerContext } from "../context.ts";
import { refuseUpgrade, type SocketRoute } from "../http/sockets.ts";
import { now } from "../show.ts";
import { VmcOutputs } from "../vmc-out.ts";
import { addPhone, sourceRoutes } from "./routes.ts";

const ASK_MILLISECONDS = 1000;
const ADDRESS_SECONDS = 10;

/** Everything between a phone and the show's log, and VMC out, which must know the ports that lead back in. */
export async function startSources(context: ServerContext) {
  const { options, settings, notifier } = context;
  const phones = (options.phones ?? []).map((text) =>
    validate(phoneSchema, text, {
      code: "PHONE_INVALID",
      subject: `The phone ${quote(text)}`,
      hint: "The app on the phone shows its address.",
    }),
  );
  const registry = context.performers.sources;
  const listeners = new Listeners(registry, { host: options.host, freePorts: options.port === 0 });
  const vmcOut = new VmcOutputs(context, listeners);
  for (const phone of phones) addPhone(settings, phone);
  const endpoint = new SocketEndpoint(registry);
  const caller = new PhoneCaller(registry, listeners);

  const running = new Subscription();
  running.add(
    settings.select(({ sources }) => sources).subscribe(({ known, devices }) => registry.remember(known, devices)),
  );
  await listeners.open(settings.current.sources.ports);
  for (const { problem } of listeners.status()) if (problem) notifier.notify("warning", problem);
  running.add(settings.select(({ sources }) => sources.ports).subscribe((ports) => listeners.open(ports)));
  running.add(settings.select(({ sources }) => sources.phones).subscribe((named) => caller.set(named)));
  running.add(vmcOut.start());
  running.add(
    interval(ASK_MILLISECONDS).subscribe(() => {
      registry.sweep();
      caller.askAgain();
      endpoint.checkHeartbeats();
      void listeners.open(settings.current.sources.ports);
    }),
  );

  const addresses = watchAddresses(options.host);
  const status = (): SourcesStatus => {
    const situation = { registry, listeners: listeners.status(), phones: caller.status(), now: now() };
    return {
      sources: registry.list().map((source) => registry.statusOf(source, situation.now)),
      listeners: situation.listeners,
      phones: situation.phones,
      addresses: addresses(),
      diagnoses: diagnose({ ...situation, turnedAway: endpoint.turnedAway }),
      counters: { ...registry.counters },
    };
  };
  return {
    routes: sourceRoutes(context, status),
    sockets: [
      {
        path: "/ingest",
        scope: "ingest",
        refused: (request) => endpoint.noteWrongToken(request),
        upgrade(request, socket, head) {
          const refusal = endpoint.upgrade(request, socket, head);
          if (refusal) refuseUpgrade(socket, 503, refusal);
        },
      } satisfies SocketRoute,
    ],
    status: () => ({ ...status(), vmcOut: vmcOut.status() }),
    async close() {
      running.unsubscribe();
      endpoint.close();
      await caller.set([]);
      await listeners.close();
    },
  };
}

/** Listing the adapters blocks for milliseconds on Windows, and an open studio asks for the status all the time. */
function watchAddresses(host: string): () => LanAddress[] {
  let listed = { addresses: [] as LanAddress[], at: Number.NEGATIVE_INFINITY };
  return () => {
    if (now() - listed.at > ADDRESS_SECONDS) listed = { addresses: lanAddresses(host), at: now() };
    return listed.addresses;
  };
}
