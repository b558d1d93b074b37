import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { addCheckCommand } from "./commands/check.ts";
import { addConvertCommand } from "./commands/convert.ts";
import { addMixCommand } from "./commands/mix.ts";
import { addRelayCommand } from "./commands/relay.ts";
import { addSendCommand } from "./commands/send.ts";
import { addServeCommand } from "./commands/serve.ts";
import { addSnapshotCommand } from "./commands/snapshot.ts";

export const program = new Command("mien")
  .description(manifest.description)
  .version(manifest.version)
  .configureOutput({
    outputError(text, write) {
      const cause = text
        .replace(/^error: (.)/, (_, first) => first.toUpperCase())
        .trim()
        .replace(/\s*\n/g, " ");
      write(`${cause.replace(/(?<![.?)])$/, ".")} Add --help to see what it takes.\n`);
    },
  });

// Each imports its packages only when it runs, so that none slows the start of another.
addServeCommand(program);
addSendCommand(program);
addConvertCommand(program);
addSnapshotCommand(program);
addMixCommand(program);
addCheckCommand(program);
addRelayCommand(program);
