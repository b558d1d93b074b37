import { oneLine, UserError } from "@mien/core";
import type { Command } from "commander";
import type { Findings } from "../check/inspect-file.ts";
import { printProblem, printWarning } from "../terminal.ts";

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("report on an expression, mix, pose, skeleton, avatar, mapping, capture, take or settings file")
    .argument("<file...>")
    .option("--json", "print one line of JSON for each file")
    .action(check);
}

async function check(files: string[], { json }: { json?: boolean }): Promise<void> {
  const { inspectFile } = await import("../check/inspect-file.ts");
  for (const file of files) {
    const findings: Findings = { kind: "unknown", lines: [], warnings: [], facts: {} };
    let error: UserError | undefined;
    try {
      await inspectFile(file, findings);
    } catch (caught) {
      if (!(caught instanceof UserError)) throw caught;
      error = caught;
      process.exitCode = 1;
    }

    const { kind, lines, warnings, facts } = findings;
    if (json) console.log(JSON.stringify({ file, kind, ok: !error, warnings, ...facts, error }));
    else if (!error) {
      console.log([`${file}: ${kind}`, ...lines.map((line) => `  ${line}`)].map(oneLine).join("\n"));
      for (const warning of warnings) printWarning(`${file}: ${warning}`);
    }
    if (error) printProblem(error);
  }
}
