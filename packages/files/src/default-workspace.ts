import { homedir } from "node:os";
import { join } from "node:path";

export function defaultWorkspace(): string {
  return join(homedir(), "Mien");
}
