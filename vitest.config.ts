import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/temporary-folder.ts",
    // Loading LangGraph once for each file would take longer than most of the tests.
    isolate: false,
    unstubEnvs: true,
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The built package is plain JavaScript, which Node loads faster by itself.
    server: { deps: { external: [/\/dist\//] } },
  },
});
