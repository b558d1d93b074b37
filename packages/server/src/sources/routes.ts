import { isIPv4 } from "node:net";
import type { SourceStatus, SourcesStatus } from "@mien/api";
import { performerNameSchema, quote, UserError } from "@mien/core";
import {
  type KnownSource,
  MICROPHONE,
  parsePhone,
  partChoicesSchema,
  phoneSchema,
  rememberSource,
  UDP_DIALECTS,
} from "@mien/settings";
import { Hono } from "hono";
import * as z from "zod";
import type { ServerContext } from "../context.ts";
import { validated } from "../http/requests.ts";
import type { SettingsStore } from "../workspace/settings-store.ts";

const changeSchema = z.strictObject({
  performer: performerNameSchema.nullable().optional(),
  swapSides: z.boolean().optional(),
  parts: partChoicesSchema.optional(),
});

/** `phone` is in the form that `phoneSchema` gives. */
export function addPhone(settings: SettingsStore, phone: string): void {
  settings.update(({ sources }) => {
    if (!sources.phones.includes(phone)) sources.phones.push(phone);
    delete sources.devices[parsePhone(phone)?.host ?? ""];
  });
}

/** A UDP sender can be accepted or ignored before it has sent anything. */
function namesUdpSender(id: string): boolean {
  return UDP_DIALECTS.some((dialect) => id.startsWith(`${dialect}:`) && isIPv4(id.slice(dialect.length + 1)));
}

export function sourceRoutes({ settings, performers }: ServerContext, status: () => SourcesStatus) {
  const registry = performers.sources;
  const statusOf = (id: string): SourceStatus => {
    const source = registry.get(id);
    if (source) return registry.statusOf(source, registry.now());
    throw new UserError("SOURCE_NOT_FOUND", `There is no source ${quote(id)}.`, {
      hint: "It may have gone. Pick one from the list of sources.",
    });
  };

  const remember = (id: string, change: Partial<KnownSource>): SourceStatus => {
    if (!namesUdpSender(id) && id !== MICROPHONE) statusOf(id);
    if (change.performer) performers.ensure(change.performer);
    settings.update(({ sources }) => {
      rememberSource(sources, id, change);
      // Accepting and ignoring are about the device that is there now.
      if ("ignored" in change) delete sources.devices[id];
    });
    const source = registry.get(id);
    if (source && change.performer) registry.prefer(source);
    return statusOf(id);
  };

  return new Hono()
    .get("/sources", (request) => request.json(status()))
    .post("/sources/:id/accept", validated("json", changeSchema), async (request) => {
      const change = request.req.valid("json");
      return request.json(
        remember(request.req.param("id"), { ...change, ignored: false, removedPerformer: undefined }),
      );
    })
    .post("/sources/:id/ignore", (request) => request.json(remember(request.req.param("id"), { ignored: true })))
    .patch("/sources/:id", validated("json", changeSchema), async (request) => {
      const id = request.req.param("id");
      const change = request.req.valid("json");
      if (statusOf(id).state !== "waiting") return request.json(remember(id, change));
      throw new UserError("SOURCE_WAITING", `The source ${quote(id)} has not been accepted.`, {
        hint: "Accept it first.",
      });
    })
    .delete("/sources/:id", (request) => {
      const { id } = statusOf(request.req.param("id"));
      settings.update(({ sources }) => {
        sources.known = sources.known.filter((entry) => entry.id !== id);
      });
      const source = registry.get(id);
      if (source) registry.remove(source);
      return request.json({});
    })
    .post("/phones", validated("json", z.strictObject({ phone: phoneSchema })), async (request) => {
      const { phone } = request.req.valid("json");
      addPhone(settings, phone);
      return request.json({ phone });
    })
    .delete("/phones/:phone", (request) => {
      const text = request.req.param("phone");
      const phone = phoneSchema.safeParse(text).data ?? text;
      if (!settings.current.sources.phones.includes(phone)) {
        throw new UserError("PHONE_NOT_FOUND", `Mien is not asking the phone ${quote(text)}.`, {
          hint: "Pick one from the list of phones that Mien asks.",
        });
      }
      settings.update(({ sources }) => {
        sources.phones = sources.phones.filter((other) => other !== phone);
      });
      return request.json({});
    });
}
