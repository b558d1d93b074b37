import type { Command } from "commander";

export function addRelayCommand(_program: Command): void {}
