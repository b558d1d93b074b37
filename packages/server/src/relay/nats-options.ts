import { quote, UserError } from "@mien/core";
import { readBytes, readText } from "@mien/files";
import { credsAuthenticator, type NodeConnectionOptions } from "@nats-io/transport-node";

export interface NatsOptions {
  /** `nats://HOST:PORT`, or `tls://…` to insist on TLS. It may carry `USER:PASSWORD@` or `TOKEN@`. */
  url: string;
  /** What every subject starts with, so that several shows can share a NATS server. Default: `mien`. */
  subject?: string;
  /** A `.creds` file. */
  creds?: string;
  /** PEM files: the authority to trust, and a client certificate with its key. Any of them insists on TLS. */
  ca?: string;
  cert?: string;
  key?: string;
}

/** Checked options, with their files read. */
export interface NatsTarget {
  /** The host and port alone, safe to print. */
  address: string;
  subject: string;
  connection: NodeConnectionOptions;
}

const MAX_FILE_BYTES = 2 ** 20;

function invalid(message: string, hint: string): UserError {
  return new UserError("NATS_OPTIONS_INVALID", message, { hint });
}

function parseUrl(text: string): URL & { login: NodeConnectionOptions } {
  try {
    const url = new URL(text.includes("://") ? text : `nats://${text}`);
    const [user, pass] = [url.username, url.password].map(decodeURIComponent);
    const login = pass ? { user, pass } : user ? { token: user } : {};
    if (/^(nats|tls):$/.test(url.protocol) && url.hostname) return Object.assign(url, { login });
  } catch {
    // Reported below, and without the cause, which quotes the password.
  }
  throw invalid(
    "The NATS URL cannot be read.",
    "Write it like nats://user:password@example.com:4222 or tls://…, with the password percent-encoded.",
  );
}

export async function resolveNats({
  url: text,
  subject = "mien",
  creds,
  ...pemFiles
}: NatsOptions): Promise<NatsTarget> {
  const { protocol, host, hostname, login } = parseUrl(text);
  if (!/^[\w-]+(\.[\w-]+)*$/.test(subject)) {
    throw invalid(`${quote(subject)} cannot be a NATS subject.`, "Use letters, digits, _ and -, with dots between.");
  }
  if (Boolean(pemFiles.cert) !== Boolean(pemFiles.key)) {
    throw invalid("A NATS client certificate needs its key.", "Give both --nats-cert and --nats-key.");
  }
  const [ca, cert, key] = await Promise.all(
    [pemFiles.ca, pemFiles.cert, pemFiles.key].map((path) => (path ? readText(path, MAX_FILE_BYTES) : undefined)),
  );
  // Without `host`, the certificate of a server given by IP address would be checked against "localhost".
  const tls = { ca, cert, key, host: hostname.replace(/^\[|\]$/g, "") };
  return {
    address: host,
    subject,
    connection: {
      servers: host,
      ...login,
      ...(creds && { authenticator: credsAuthenticator(await readBytes(creds, MAX_FILE_BYTES)) }),
      ...((protocol === "tls:" || ca || cert) && { tls }),
    },
  };
}
