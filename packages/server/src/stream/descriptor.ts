import { writeSync } from "node:fs";
import type { Duplex } from "node:stream";

// Writes are all that a viewer costs, and Node's streams add a third to a small one. These go straight to the kernel.

export const NO_DESCRIPTOR = -1;

/** What Node keeps on a socket without documenting it. Where it is missing or -1, as on Windows, nothing is lost. */
interface SocketInternals {
  encrypted?: boolean;
  _handle?: { fd?: number } | null;
}

/** The socket's file descriptor, if bytes written there would arrive readable and in order. */
export function descriptorOf(socket: Duplex & SocketInternals): number {
  if (socket.encrypted || socket.writableLength > 0) return NO_DESCRIPTOR;
  return socket._handle?.fd ?? NO_DESCRIPTOR;
}

/**
 * Calls back just before an answer of `descriptorOf` may stop being true. The socket's events come too late for that:
 * by `close`, its number may have gone to another file.
 */
export function beforeDescriptorLapses(socket: Duplex, listener: () => void): void {
  for (const method of ["write", "_destroy"] as const) {
    const original = socket[method];
    socket[method] = (...args: unknown[]) => {
      listener();
      return Reflect.apply(original, socket, args);
    };
  }
}

/** Gives how many of the bytes the kernel took. */
export function writeToDescriptor(descriptor: number, bytes: Buffer): number {
  try {
    return writeSync(descriptor, bytes);
  } catch {
    // The kernel's buffer is full or the peer has gone. The socket's stream deals with both.
    return 0;
  }
}
