import { readSkeleton, validate } from "@mien/core";
import * as z from "zod";
import { performerNameSchema } from "../names.ts";
import { type Hello, INGEST_VERSION } from "./messages.ts";

const label = z.string().max(200).nullish();

const helloSchema = z.object({
  version: z.literal(INGEST_VERSION, `this server speaks version ${INGEST_VERSION}`).nullish(),
  device: label,
  name: label,
  performer: performerNameSchema.nullish(),
  mirrored: z.boolean().nullish(),
  skeleton: z.unknown().optional(),
});

export function readHello(message: unknown): Hello {
  const { device, name, performer, mirrored, skeleton } = validate(helloSchema, message, {
    code: "MESSAGE_HELLO",
    subject: "The hello message",
    hint: 'Send {"type":"hello","version":1,"device":"a stable id"}; every field but the type is optional.',
  });
  return {
    device: device || null,
    name: name || null,
    performer: performer ?? null,
    mirrored: mirrored ?? false,
    skeleton: skeleton == null ? null : readSkeleton(skeleton, "The hello message's skeleton"),
  };
}
