import { remembered } from "./remembered.ts";

const query = new URLSearchParams(location.search);
const keptToken = remembered(`token ${location.pathname}`, "");

export const token = query.get("token") ?? keptToken.value;

/** The most pictures a second that the page draws, for a machine that has better things to do. */
export const fps = Number(query.get("fps")) > 0 ? Number(query.get("fps")) : Number.POSITIVE_INFINITY;

/** Moves the token from the address bar into the browser's storage, since studios get seen on streams. */
export function hideToken(): void {
  keptToken.value = token;
  const address = new URL(location.href);
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

/** Opens this page anew with another token. */
export function reopenWith(newToken: string): void {
  query.set("token", newToken);
  location.replace(`?${query}`);
}
