import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Tests neither read nor write the user's own model versions.
    env: { ORT_DISABLE_TELEMETRY: "1", STEPWISE_DATA_DIR: join(tmpdir(), `stepwise-data-${randomUUID()}`) },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: { name: "quick", include: ["tests/**/*.test.ts"], exclude: ["**/*.slow.test.ts"] },
      },
      {
        extends: true,
        // These download a model, or start Python or an LLM, and each wants every core.
        test: {
          name: "slow",
          include: ["tests/**/*.slow.test.ts"],
          testTimeout: 600_000,
          hookTimeout: 900_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
