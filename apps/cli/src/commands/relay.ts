import { UserError } from "@mien/core";
import type { NatsOptions, RelayOptions } from "@mien/server";
import { type Command, Option } from "commander";
import { addListenOptions } from "../options.ts";
import { beforeExit } from "../signals.ts";
import { printProblem } from "../terminal.ts";

export interface NatsFlags {
  nats?: string;
  natsSubject?: string;
  natsCreds?: string;
  natsCa?: string;
  natsCert?: string;
  natsKey?: string;
}

interface RelayFlags extends NatsFlags, Omit<RelayOptions, "nats"> {
  json?: boolean;
}

export function addNatsOptions(command: Command): Command {
  return command
    .addOption(new Option("--nats <url>", "the NATS server that carries the show to relays").env("MIEN_NATS"))
    .option("--nats-subject <name>", "this show's subject on it (default: mien)")
    .option("--nats-creds <file>", "a NATS .creds file")
    .option("--nats-ca <file>", "PEM authority that signed the NATS server's certificate")
    .option("--nats-cert <file>", "PEM client certificate for NATS")
    .option("--nats-key <file>", "that certificate's PEM key");
}

export function natsOptionsFrom(flags: NatsFlags): NatsOptions | undefined {
  const { nats: url, natsSubject: subject, natsCreds: creds, natsCa: ca, natsCert: cert, natsKey: key } = flags;
  if (url !== undefined) return { url, subject, creds, ca, cert, key };
  if (subject ?? creds ?? ca ?? cert ?? key) throw noNatsUrl();
  return undefined;
}

function noNatsUrl(): UserError {
  return new UserError("NATS_URL_MISSING", "No NATS server was given.", {
    hint: "Add --nats nats://HOST:4222, or set MIEN_NATS.",
  });
}

export function addRelayCommand(program: Command): void {
  const command = program.command("relay").description("serve viewers from another machine, through NATS");
  addListenOptions(addNatsOptions(command)).action(relay);
}

async function relay(flags: RelayFlags): Promise<void> {
  const nats = natsOptionsFrom(flags);
  if (!nats) throw noNatsUrl();
  const { startRelay } = await import("@mien/server");
  const { viewer, stream, close } = await startRelay({ ...flags, nats, onNotice: printProblem });
  beforeExit(close);
  if (flags.json) console.log(JSON.stringify({ viewer, stream }));
  else console.log(`Relaying at ${viewer}?token=TOKEN, where TOKEN is the one in the performer's viewer link.`);
}
