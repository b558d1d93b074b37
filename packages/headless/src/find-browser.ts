import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { UserError } from "@mien/core";

const PROGRAMS = [
  "google-chrome",
  "google-chrome-stable",
  "chromium",
  "chromium-browser",
  "microsoft-edge",
  "microsoft-edge-stable",
];
const MAC_APPS = ["Google Chrome", "Microsoft Edge", "Chromium"];
const WINDOWS_PROGRAMS = [
  "Google/Chrome/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
  "Chromium/Application/chrome.exe",
];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The program that `MIEN_BROWSER` names, or else the first Chrome, Edge or Chromium that is installed. */
export function findBrowser(env: NodeJS.ProcessEnv = process.env, platform = process.platform): string {
  const within = (folders: (string | undefined)[], names: string[]): string[] =>
    names.flatMap((name) => folders.flatMap((folder) => (folder && isAbsolute(folder) ? join(folder, name) : [])));
  const path = env.PATH?.split(delimiter) ?? [];
  const named = env.MIEN_BROWSER;
  if (named) {
    const found = [...within(path, [named]), resolve(named)].find(isProgram);
    if (found) return found;
    throw new UserError("BROWSER_NOT_FOUND", `MIEN_BROWSER is ${named}, which is not a program.`, {
      hint: "Set it to the program file of Chrome, Edge or Chromium, or unset it so that Mien looks for one.",
    });
  }
  const inMacApps = MAC_APPS.map((name) => `${name}.app/Contents/MacOS/${name}`);
  const found = [
    ...(platform === "win32"
      ? within([env.LOCALAPPDATA, env.PROGRAMFILES, env["PROGRAMFILES(X86)"]], WINDOWS_PROGRAMS)
      : []),
    ...(platform === "darwin" ? within(["/Applications", join(env.HOME ?? homedir(), "Applications")], inMacApps) : []),
    ...within(path, PROGRAMS),
  ].find(isProgram);
  if (found) return found;
  throw new UserError("BROWSER_NOT_FOUND", "This needs Chrome, Edge or Chromium, and none was found.", {
    hint: "Install one, or set MIEN_BROWSER to its program file. The studio can do the same in the browser that you have.",
  });
}
