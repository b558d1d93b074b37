#!/usr/bin/env node
import { UserError } from "@mien/core";
import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };

const program = new Command("mien").description(manifest.description).version(manifest.version);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(`${error.message} ${error.hint}`);
  process.exitCode = 1;
}
