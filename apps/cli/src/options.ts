import { type Command, InvalidArgumentError } from "commander";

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
