import type { ServerOptions } from "@mien/server";
import type { Command } from "commander";
import { addListenOptions, addNatsOptions, modelsOption, type NatsFlags, natsOptionsFrom } from "../options.ts";
import { followSources } from "../serve/follow-sources.ts";
import { beforeExit } from "../signals.ts";
import { printProblem } from "../terminal.ts";

interface ServeFlags extends Omit<ServerOptions, "nats">, NatsFlags {
  open: boolean;
  json?: boolean;
  phone?: string[];
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addServeCommand(program: Command): void {
  const command = program
    .command("serve", { isDefault: true })
    .description("run the server and open the studio (the default)")
    .option("--dir <dir>", "the workspace (default: ~/Mien)")
    .option("--avatar <file>", "a GLB, glTF or VRM to wear in this run")
    .option("--phone <address>", "ask the phone at this address to send; may be repeated", collect)
    .option("--vmc-out <host:port>", "send the performance on as VMC")
    .option("--raw", "source values and layers only: no calibration, smoothing, correction, idle motion, life or demo")
    .addOption(modelsOption())
    .option("--no-open", "do not open the studio in a browser")
    .allowExcessArguments();
  addNatsOptions(addListenOptions(command)).action(serve);
}

async function serve(flags: ServeFlags, command: Command): Promise<void> {
  // As the default command, this is where a mistyped one ends up.
  if (command.args.length > 0) command.error(`error: there is no command '${command.args[0]}'`);
  const { startServer } = await import("@mien/server");
  const server = await startServer({
    ...flags,
    phones: flags.phone,
    nats: natsOptionsFrom(flags),
    onNotice: printProblem,
  });
  beforeExit(server.close);
  server.failure.then(() => process.exit(1));

  const { printWelcome } = await import("../serve/welcome.ts");
  if (flags.json) {
    const { studio, viewer, ingest, stream, api, token, udp } = server;
    const local = flags.publicUrl ? server.links().local : undefined;
    console.log(JSON.stringify({ studio, viewer, ingest, stream, api, token, udp, local }));
  } else printWelcome(server);
  followSources(server);

  if (flags.open) {
    const { default: open } = await import("open");
    // Without a browser, the printed link is all that is needed.
    await open(server.studio)
      .then((child) => child.on("error", () => {}))
      .catch(() => {});
  }
}
