import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "./paths.ts";
import { temporaryFolder } from "./server.ts";

/** A real nats-server on a free loopback port. `config` is the text of its configuration file. */
export async function startNats(config = "", port = -1) {
  const file = join(temporaryFolder(), "nats.conf");
  writeFileSync(file, `listen: "127.0.0.1:${port}"\n${config}`);
  const child = spawn(findProgram("nats-server"), ["-c", file], { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "close");
  let log = "";
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      if (log.includes("Server is ready")) resolve();
    });
    exited.then(() => reject(new Error(`nats-server ended early: ${log}`)));
  });
  const address = log.match(/client connections on (\S+)/)[1];
  return {
    address,
    url: `nats://${address}`,
    port: Number(address.split(":")[1]),
    async close() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
