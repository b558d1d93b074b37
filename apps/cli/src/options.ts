import { UserError } from "@mien/core";
import type { NatsOptions } from "@mien/server";
import { type Command, InvalidArgumentError, Option } from "commander";

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("A port is a whole number up to 65535.");
}

/** Takes `90`, `1.5`, `1,5` or `1:30`. */
export function parseSeconds(text: string): number {
  if (!/^(\d+:){0,2}(\d+([.,]\d*)?|[.,]\d+)s?$/.test(text)) {
    throw new InvalidArgumentError("Give seconds, such as 12.5 or 1:30.");
  }
  return text.split(":").reduce((sum, part) => 60 * sum + Number.parseFloat(part.replace(",", ".")), 0);
}

export function parseCount(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, 1 or more.");
}

/** The options of every command that serves pages. */
export function addListenOptions(command: Command): Command {
  return command
    .option("--host <address>", "address to listen on (default: all, so that phones can reach it)")
    .option("--port <number>", "port; 0 makes every listener take a free one (default: 7420)", parsePort)
    .option("--cert <file>", "PEM certificate, for HTTPS")
    .option("--key <file>", "the certificate's PEM key")
    .option("--public-url <url>", "the address that others use, behind a reverse proxy")
    .option("--json", "print one line of JSON when ready");
}

export const modelsOption = (): Option =>
  new Option("--models <dir>", "a folder with the camera's three model files, in place of a download").env(
    "MIEN_MODELS",
  );

export interface NatsFlags {
  nats?: string;
  natsSubject?: string;
  natsCreds?: string;
  natsCa?: string;
  natsCert?: string;
  natsKey?: string;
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

export function noNatsUrl(): UserError {
  return new UserError("NATS_URL_MISSING", "No NATS server was given.", {
    hint: "Add --nats nats://HOST:4222, or set MIEN_NATS.",
  });
}
