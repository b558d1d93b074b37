import { UserError } from "@mien/core";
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
  })
  .hook("preAction", (_, command) => refuseLostOptions(command));

/** npm keeps the options of `npm start` for itself unless they follow `--`, which PowerShell removes. */
function refuseLostOptions({ options }: Command): void {
  if (process.env.npm_lifecycle_event !== "start") return;
  const lost = options.find(
    ({ long = "" }) => `npm_config_${long.replace(/^--(no-)?/, "").replaceAll("-", "_")}` in process.env,
  );
  if (!lost) return;
  throw new UserError("OPTION_LOST", `npm took ${lost.long} as an option of its own.`, {
    hint: `Put -- before the options, as in npm start -- ${lost.long}. In PowerShell, write npm.cmd in place of npm.`,
  });
}

// Each imports its packages only when it runs, so that none slows the start of another.
addServeCommand(program);
addSendCommand(program);
addConvertCommand(program);
addSnapshotCommand(program);
addMixCommand(program);
addCheckCommand(program);
addRelayCommand(program);
