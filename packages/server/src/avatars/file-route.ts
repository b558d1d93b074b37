import { UserError } from "@mien/core";
import type { Handler } from "hono";

/** Answers `avatars/:hash` with an avatar on stage. Nothing else can be named through it. */
export function serveAvatar(find: (hash: string) => Uint8Array | undefined | Promise<Uint8Array | undefined>): Handler {
  return async (request) => {
    // Pages of other origins embed the stream, and the token is what guards it.
    request.header("Access-Control-Allow-Origin", "*");
    const bytes = await find(request.req.param("hash") ?? "");
    if (!bytes)
      throw new UserError("AVATAR_NOT_FOUND", "That avatar is not on stage.", {
        hint: "Use the address in the latest stage message.",
      });
    return request.body(bytes as Uint8Array<ArrayBuffer>, 200, {
      "Content-Type": "model/gltf-binary",
      "Content-Length": String(bytes.length),
      "Cache-Control": "private, max-age=31536000, immutable",
    });
  };
}
