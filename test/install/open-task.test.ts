import { expect, test } from "bun:test";
import { begin, changedIn, FILES } from "../support/proof.ts";
import { repository } from "../support/sandbox.ts";

test("what init and install write is no work of an open task, until it changes again", () => {
  const repo = begin(repository({ ...FILES, "AGENTS.md": "Rules\n", "CLAUDE.md": "Rules\n" }));
  repo.write({ "CLAUDE.md": "The task's rules\n" }).ok(["init", "--yes", "--agent", "codex"]);
  repo.ok(["install", "--agent", "claude"]);
  expect(changedIn(repo)).toEqual(["CLAUDE.md"]);
  expect(changedIn(repo.commit("Set up"))).toEqual(["CLAUDE.md"]);
  expect(changedIn(repo.write({ "AGENTS.md": "Other rules\n" }))).toEqual(["AGENTS.md", "CLAUDE.md"]);
});

test.each(["uninstall", "migrate --agent codex", "doctor --fix --advisory --agent codex"])(
  "nor is what %s writes",
  (line) => {
    const repo = repository({ ...FILES, "GEMINI.md": "Rules\n", "AGENTS.md": "Rules\n" });
    repo.ok(["install", "--agent", "gemini"]);
    begin(repo.commit("Set up")).ok(line.split(" "));
    expect(repo.git("status", "--short")).toMatch(/GEMINI|AGENTS/);
    expect(changedIn(repo)).toEqual([]);
  },
);
