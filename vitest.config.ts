import { defineConfig } from "vitest/config";

/** By mode, the folders that run apart. They are slow, or need the registry or other Nodes and browsers. */
const SUITES_APART: Record<string, string> = {
  screens: "studio|drawing|blender|examples",
  installed: "installed",
  platforms: "platforms",
};

export default defineConfig(({ mode }) => ({
  test: {
    include: SUITES_APART[mode]
      ? [`test/@(${SUITES_APART[mode]})/*.test.ts`]
      : [
          "{packages,apps}/*/src/**/*.test.ts",
          `test/!(${Object.values(SUITES_APART).join("|")}|node_modules)/**/*.test.ts`,
        ],
    globalSetup: ["test/support/scratch-folder.ts"],
    setupFiles: ["test/support/seed.ts"],
    // Bounds on a hang, not measures of speed: software rendering on a busy machine is slow.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    maxWorkers: 2,
    isolate: false,
  },
}));
