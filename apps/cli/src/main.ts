#!/usr/bin/env node
import { UserError } from "@mien/core";
import { program } from "./program.ts";
import { exitOnSignals } from "./signals.ts";
import { printProblem } from "./terminal.ts";

exitOnSignals();
try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  printProblem(error);
  process.exitCode = 1;
}
