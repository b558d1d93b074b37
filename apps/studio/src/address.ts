const query = new URLSearchParams(location.search);

export const token = query.get("token") ?? "";

/** The most pictures a second that the page draws, for a machine that has better things to do. */
export const fps = Number(query.get("fps")) > 0 ? Number(query.get("fps")) : Number.POSITIVE_INFINITY;

/** Opens this page anew with another token. */
export function reopenWith(newToken: string): void {
  query.set("token", newToken);
  location.replace(`?${query}`);
}
