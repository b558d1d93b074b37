import { DEFAULT_PERFORMER, performerNameSchema } from "@mien/core";
import * as z from "zod";
import { formatPhone, PHONE_APPS, parseHostAndPort, parsePhone } from "./addresses.ts";
import { partChoicesSchema } from "./source-parts.ts";

export const UDP_DIALECTS = ["livelink", "ifacialmocap", "vtubestudio", "facecap", "vmc"] as const;
export type UdpDialect = (typeof UDP_DIALECTS)[number];
export type Dialect = UdpDialect | "websocket" | "microphone";

/** The id of the source whose face Mien makes from the studio's microphone, or from a take's sound. */
export const MICROPHONE = "microphone:studio";

const MAX_KNOWN_SOURCES = 256;
const MAX_PHONES = 32;
const MAX_VMC_OUTPUTS = 8;

/** How far the large eyes of most VRM models turn. */
export const VRM_EYE_DEGREES = 12;

const knownSourceSchema = z.strictObject({
  id: z.string().max(300),
  /** Null leaves it to the sender's hello, else `main`. */
  performer: performerNameSchema.nullable().default(null),
  swapSides: z.boolean().default(false),
  ignored: z.boolean().default(false),
  /** The only parts that it drives, for which it comes first. */
  parts: partChoicesSchema.optional(),
  /** The performer that was removed from under it. It is ignored for as long as it would drive them. */
  removedPerformer: performerNameSchema.optional(),
});
export type KnownSource = z.infer<typeof knownSourceSchema>;

export const phoneSchema = z.string().transform((text, context) => {
  const phone = parsePhone(text);
  if (phone) return formatPhone(phone);
  context.addIssue(`write an address like 192.168.1.20, or APP://ADDRESS:PORT with one of ${PHONE_APPS.join(", ")}`);
  return z.NEVER;
});

export const vmcOutputSchema = z.strictObject({
  to: z.string().refine((text) => parseHostAndPort(text)?.port, "write HOST:PORT, like 127.0.0.1:39539"),
  performer: performerNameSchema.default(DEFAULT_PERFORMER),
  /** ARKit's 52 names as `EyeBlinkLeft` or `eyeBlinkLeft`, or VRM's presets for a model that has only those. */
  face: z.enum(["PascalCase", "camelCase", "presets"]).default("PascalCase"),
  /** How far the eye bones turn at full gaze. */
  eyeDegrees: z.number().min(0).max(45).default(VRM_EYE_DEGREES),
  /** False sends a datagram for each message, for a receiver that takes no bundles. */
  bundles: z.boolean().default(true),
});
export type VmcOutput = z.infer<typeof vmcOutputSchema>;

/** A target's address, spelt one way. */
export function receiverOf({ to }: VmcOutput): string {
  const { host = "", port = 0 } = parseHostAndPort(to) ?? {};
  return `${host.toLowerCase().replace(/^localhost$/, "127.0.0.1")}:${port}`;
}

const port = z.int().min(1).max(65535);

export const sourceSettingsSchema = z.strictObject({
  /** Sources that the user accepted, changed or ignored. */
  known: z.array(knownSourceSchema).max(MAX_KNOWN_SOURCES).default([]),
  /** Phones that are asked to send. */
  phones: z.array(phoneSchema).max(MAX_PHONES).default([]),
  /** By the id of a known source or the address of a phone, the hardware address that was first heard there. */
  devices: z.record(z.string().max(300), z.string().min(1).max(100)).default({}),
  /** Ports to listen on in place of the usual ones. */
  ports: z.partialRecord(z.enum(UDP_DIALECTS), port).default({}),
  vmcOut: z.array(vmcOutputSchema).max(MAX_VMC_OUTPUTS).default([]),
});
export type SourceSettings = z.infer<typeof sourceSettingsSchema>;

/** Changes what is remembered of a source, in place, adding it if need be. */
export function rememberSource({ known }: { known: KnownSource[] }, id: string, change: Partial<KnownSource>): void {
  const entry = known.find((source) => source.id === id);
  if (entry) Object.assign(entry, change);
  else known.push({ id, performer: null, swapSides: false, ignored: false, ...change });
}
