import { type HostAndPort, parseHostAndPort } from "./host-and-port.ts";

/** The ways to ask a phone for frames. */
export const PHONE_APPS = [
  "ifacialmocap",
  "ifacialmocap-v2",
  "ifacialmocap-tcp",
  "facemotion3d",
  "facemotion3d-tcp",
  "vtubestudio",
] as const;
export type PhoneApp = (typeof PHONE_APPS)[number];

export interface Phone extends HostAndPort {
  /** Null asks in each app's usual way. */
  app: PhoneApp | null;
}

/** Reads `[APP://]ADDRESS[:PORT]`; null if it is not of that form. */
export function parsePhone(text: string): Phone | null {
  const parts = text.trim().toLowerCase().split("://");
  const app = parts.length === 1 ? null : PHONE_APPS.find((name) => name === parts[0]);
  const target = parseHostAndPort(parts[parts.length - 1]);
  return target && app !== undefined && parts.length <= 2 ? { ...target, app } : null;
}

export function formatPhone({ app, host, port }: Phone): string {
  return `${app ? `${app}://` : ""}${host}${port ? `:${port}` : ""}`;
}
