import { createHash } from "node:crypto";
import { MAX_PERFORMERS } from "@mien/core";
import { filesOf, stageSettingsSchema, stageStateSchema } from "@mien/settings";
import * as z from "zod";

// What a publisher and its relays say to each other. docs/stream-format.md describes it.

export const ANNOUNCE_MS = 2000;
export const AVATAR_CHUNK_BYTES = 256 * 1024;

const SEQUENCE_BYTES = 4;

export const subjects = {
  /** From the publisher: an `Announcement`. */
  stage: (root: string): string => `${root}.stage`,
  /** From the publisher: numbered records. */
  frames: (root: string, feed: string): string => `${root}.frames.${feed}`,
  /** From a relay that needs an announcement and key frames. */
  join: (root: string): string => `${root}.ask.join`,
  /** From a relay, with a byte offset as text. The answer is a chunk, which is empty past the end. */
  avatar: (root: string, publisher: string, hash: string): string => `${root}.ask.avatar.${publisher}.${hash}`,
};

const ADDRESS = /^avatars\/[0-9a-f]{16,64}$/;

const idSchema = z.string().regex(/^[\w-]{1,64}$/);

export const announcementSchema = z.object({
  version: z.number(),
  /** One run of one server. */
  publisher: idSchema,
  /** Changes with the view token, so a relay that has missed a rotation gets no more frames for the old one. */
  feed: idSchema,
  viewTokenHash: z.string(),
  stage: z
    .looseObject({
      ...stageStateSchema.shape,
      delay: stageSettingsSchema.shape.delay,
      performers: z
        .array(
          z.looseObject({
            name: z.string(),
            avatar: z.looseObject({ url: z.string().regex(ADDRESS), mapping: z.unknown() }),
          }),
        )
        .max(MAX_PERFORMERS),
    })
    .refine((stage) => filesOf(stage).every((file) => ADDRESS.test(file)), "a file is not named by its hash"),
});
export type Announcement = z.infer<typeof announcementSchema>;

/** Lets a relay check a token that it has never been told. Tokens are 128 random bits, so none can be searched for. */
export function hashToken(token: string): string {
  return createHash("sha256").update(`mien view token ${token}`).digest("hex");
}

/** NATS may drop messages, and a record is useless after a gap, so each follows its number. */
export function numberRecord(sequence: number, record: Uint8Array): Buffer {
  const message = Buffer.allocUnsafe(SEQUENCE_BYTES + record.length);
  message.writeUInt32BE(sequence >>> 0);
  message.set(record, SEQUENCE_BYTES);
  return message;
}

export function readNumberedRecord(message: Uint8Array): { sequence: number; record: Uint8Array } {
  // A copy, as the message is a view of a whole network read and the record is kept for a while.
  const bytes = Buffer.from(message);
  return { sequence: bytes.readUInt32BE(), record: bytes.subarray(SEQUENCE_BYTES) };
}
