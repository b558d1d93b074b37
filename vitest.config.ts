import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // Installing the package needs the registry, so that suite runs apart from the rest.
    include:
      mode === "installed"
        ? ["test/installed/*.test.ts"]
        : ["{packages,apps}/*/src/**/*.test.ts", "test/!(installed|node_modules)/**/*.test.ts"],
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
