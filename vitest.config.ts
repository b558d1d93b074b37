import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/src/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: ["test/support/scratch-folder.ts"],
    setupFiles: ["test/support/seed.ts"],
    // Bounds on a hang, not measures of speed: software rendering on a busy machine is slow.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    maxWorkers: 2,
    isolate: false,
  },
});
