import type { Command } from "commander";

export function addConvertCommand(_program: Command): void {}
