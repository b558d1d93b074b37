import { writeSync } from "node:fs";
import type { Duplex } from "node:stream";

/** What Node keeps on a socket without documenting it. Where it is missing or -1, as on Windows, nothing is lost. */
interface SocketInternals {
  encrypted?: boolean;
  _handle?: { fd?: number } | null;
}

function writeToKernel(socket: Duplex & SocketInternals, bytes: Buffer): number {
  // Looked up each time: a closed socket has no handle, and its number may since have gone to another file.
  const fd = socket._handle?.fd ?? -1;
  if (fd < 0 || socket.encrypted || socket.writableLength > 0) return 0;
  try {
    return writeSync(fd, bytes);
  } catch {
    // The kernel's buffer is full or the peer has gone. The stream deals with both.
    return 0;
  }
}

/**
 * Like `socket.write`, but past Node's streams when they hold nothing that must go first. They cost about a third of a
 * small write, and writes are all that a viewer costs.
 */
export function writeDirectly(socket: Duplex, bytes: Buffer): void {
  const written = writeToKernel(socket, bytes);
  if (written < bytes.length) socket.write(written > 0 ? bytes.subarray(written) : bytes);
}
