import { quote, UserError } from "@mien/core";

export const URL_HINT = "Copy the whole ingest URL that mien prints when it starts: ws://HOST:7420/ingest?token=…";

/** Takes the ingest URL as people type it: with `http`, with no scheme, or with no path. */
export function parseIngestUrl(text: string): URL {
  const withScheme = text.includes("://") ? text.trim().replace(/^http/i, "ws") : `ws://${text.trim()}`;
  if (!URL.canParse(withScheme) || !/^wss?:/i.test(withScheme)) {
    throw new UserError("URL_INVALID", `${quote(text.split("?")[0])} is not a WebSocket address.`, { hint: URL_HINT });
  }
  const url = new URL(withScheme);
  if (url.pathname.endsWith("/")) url.pathname += "ingest";
  url.hash = "";
  return url;
}

/** For messages, which must not show the token. */
export const describeUrl = ({ protocol, host, pathname }: URL): string => `${protocol}//${host}${pathname}`;
