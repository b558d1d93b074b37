import type { ServerOptions } from "@mien/server";
import type { Command } from "commander";
import { addListenOptions } from "../options.ts";
import { beforeExit } from "../signals.ts";
import { printProblem } from "../terminal.ts";

interface ServeFlags extends ServerOptions {
  open: boolean;
  json?: boolean;
  phone?: string[];
}

export function addServeCommand(program: Command): void {
  const command = program
    .command("serve", { isDefault: true })
    .description("run the server and open the studio")
    .option("--dir <dir>", "the workspace (default: ~/Mien)")
    .option("--avatar <file>", "a GLB, glTF or VRM to wear in this run")
    .option(
      "--phone <address>",
      "ask the phone at this address to send; may be repeated",
      (phone, earlier: string[] = []) => [...earlier, phone],
    )
    .option("--vmc-out <host:port>", "send the performance on as VMC")
    .option("--raw", "source values and layers only: no calibration, smoothing, correction, idle motion or demo")
    .option("--no-open", "do not open the studio in a browser");
  addListenOptions(command).action(serve);
}

async function serve({ open: _open, json: _json, phone, ...options }: ServeFlags): Promise<void> {
  const { startServer } = await import("@mien/server");
  const server = await startServer({ ...options, phones: phone, onNotice: printProblem });
  beforeExit(server.close);
  const { studio, viewer, ingest, stream, api, token, udp } = server;
  console.log(JSON.stringify({ studio, viewer, ingest, stream, api, token, udp }));
}
