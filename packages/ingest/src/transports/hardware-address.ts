import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const DISCARD_PORT = 9;
const ANSWER_MS = 300;
const COMMAND_MS = 2000;

/**
 * The hardware address of the device at an IPv4 address. It is "unknown" for one beyond a router, and wherever the
 * system will not say. Never rejects.
 */
export async function findHardwareAddress(address: string): Promise<string> {
  const look = async (): Promise<string | null> => hardwareAddressIn(await readArpTable().catch(() => ""), address);
  const listed = await look();
  if (listed) return listed;
  // The system may have forgotten a device that it only hears from. Sending it anything makes the system ask.
  const socket = createSocket("udp4").on("error", () => {});
  socket.send("", DISCARD_PORT, address, () => socket.close());
  await sleep(ANSWER_MS);
  return (await look()) ?? "unknown";
}

async function readArpTable(): Promise<string> {
  if (process.platform === "linux") return readFile("/proc/net/arp", "utf8");
  const [command, flags] = process.platform === "win32" ? ["arp", "-a"] : ["/usr/sbin/arp", "-an"];
  return (await promisify(execFile)(command, [flags], { timeout: COMMAND_MS, windowsHide: true })).stdout;
}

/** Reads the ARP table of Linux, macOS or Windows. An entry that has had no answer is all zeros. */
export function hardwareAddressIn(table: string, address: string): string | null {
  for (const line of table.toLowerCase().split("\n")) {
    const words = line.split(/[\s()]+/);
    const found = words.includes(address) && words.find((word) => /^[\da-f]{1,2}([:-][\da-f]{1,2}){5}$/.test(word));
    if (found && /[1-9a-f]/.test(found)) return found.replaceAll("-", ":").replace(/\b\w\b/g, "0$&");
  }
  return null;
}
