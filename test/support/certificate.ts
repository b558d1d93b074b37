import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { temporaryFolder } from "./server.ts";

/** Paths of a new self-signed certificate for one IP address, and of its key. Needs `openssl`. */
export function createCertificate(address = "127.0.0.1") {
  const folder = temporaryFolder();
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:${address}`;
  execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "pipe" });
  return { cert, key };
}
