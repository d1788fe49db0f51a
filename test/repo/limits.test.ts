import { expect, test } from "bun:test";
import { repository } from "../support/sandbox.ts";

test("standard input past its limit is refused", () => {
  const sandbox = repository({ "a.ts": "" });
  const { exitCode, stderr } = sandbox.runCapped(["compress-output", "-"], { stdin: sandbox.hugeFile("huge.log") });
  expect(stderr).toContain("standard input is over the limit of 64 MiB");
  expect(exitCode).toBe(1);
});

test("a config past its limit is refused", () => {
  const sandbox = repository({ "a.ts": "" });
  sandbox.hugeFile(".agentpack/config.toml");
  const { exitCode, stderr } = sandbox.runCapped(["pack", "--task", "fix a"]);
  expect(stderr).toContain(".agentpack/config.toml is over the limit of");
  expect(exitCode).toBe(1);
});
