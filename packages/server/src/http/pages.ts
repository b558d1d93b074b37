import type { RequestListener } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { PAGE_POLICY, UserError } from "@mien/core";
import type { Handler, Hono } from "hono";
import sirv from "sirv";

export interface Pages {
  app: Hono;
  assets: string;
  /** The folders of `web/` that are served, besides the scripts that they share. */
  pages: string[];
}

const HEADERS = new Map([
  // Pages have a token in their address.
  ["Referrer-Policy", "no-referrer"],
  ["X-Content-Type-Options", "nosniff"],
  ["Content-Security-Policy", `${PAGE_POLICY}; connect-src 'self' ws: wss: blob: data:`],
]);

/** Serves the built pages, and leaves every other request to the app. */
export function answerRequests({ app, assets, pages }: Pages): RequestListener {
  const api = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const files = sirv(join(assets, "web"), {
    etag: true,
    gzip: true,
    setHeaders(response, path) {
      response.setHeader(
        "Cache-Control",
        path.startsWith("/assets/") ? "public, max-age=31536000, immutable" : "no-cache",
      );
      response.setHeader("Access-Control-Allow-Origin", "*");
    },
  });
  const folders = ["assets", ...pages].map((folder) => `/${folder}/`);
  return (request, response) => {
    response.setHeaders(HEADERS);
    const next = (): void => void api(request, response);
    // Pages use relative addresses, which need the slash.
    const [, page, query = ""] = request.url?.match(/^\/(\w+)(\?[!-~]*)?$/) ?? [];
    if (pages.includes(page)) response.writeHead(302, { Location: `${page}/${query}` }).end();
    else if (folders.some((folder) => request.url?.startsWith(folder))) files(request, response, next);
    else next();
  };
}

/** Answers `avatars/:hash` with an avatar, prop or picture on stage. Nothing else can be named through it. */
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
      "Content-Type":
        String.fromCharCode(...bytes.subarray(0, 4)) === "glTF" ? "model/gltf-binary" : "application/octet-stream",
      "Content-Length": String(bytes.length),
      "Cache-Control": "private, max-age=31536000, immutable",
    });
  };
}
