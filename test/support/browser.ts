import { chromium } from "playwright-core";
import { findProgram } from "./paths.ts";

export const BROWSER_OPTIONS = {
  executablePath: findProgram("chromium"),
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
  ],
};

export function launchBrowser(extraArgs = []) {
  return chromium.launch({ ...BROWSER_OPTIONS, args: [...BROWSER_OPTIONS.args, ...extraArgs] });
}

/** Collects a page's console errors and uncaught exceptions, for a test to find empty. */
export function watchErrors(page) {
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  return errors;
}
