import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { cloneOf, worktreeOf } from "../support/journal.ts";
import { answer, begin, changedIn, FILES } from "../support/proof.ts";
import { repository } from "../support/sandbox.ts";

const OURS = { "src/a.txt": "ours\n" };
const THEIRS = { "lib/c.txt": "theirs\n", "lib/new.txt": "theirs\n" };

function pair() {
  const origin = repository(FILES);
  origin.git("config", "receive.denyCurrentBranch", "updateInstead");
  return [origin, cloneOf(origin)];
}

for (const branch of ["main", "feature"]) {
  test.each(["--rebase", "--no-rebase"])(`on ${branch}, pull %s brings in nothing of the task's`, (how) => {
    const [origin, repo] = pair();
    begin(repo).git("checkout", "-B", branch);
    repo.commit("Ours", OURS).write({ "src/new.txt": "untracked\n" });
    origin.git("rm", "lib/d.txt");
    origin.commit("Theirs", THEIRS);
    repo.git("pull", how, "--no-edit", "origin", "main");
    expect(changedIn(repo)).toEqual(["src/a.txt", "src/new.txt"]);
    expect(answer(repo, "verify").verdict.ready).toBe(true);
    // Undoing upstream's change is the task's own doing.
    repo.write({ "lib/c.txt": FILES["lib/c.txt"] });
    expect(changedIn(repo)).toContain("lib/c.txt");
  });
}

test("a pull alone is no change", () => {
  const [origin, repo] = pair();
  begin(repo);
  origin.commit("Theirs", THEIRS);
  repo.git("pull", "--ff-only");
  expect(changedIn(repo)).toEqual([]);
});

test.each(["rebase", "merge"])("%s of a local main leaves out its files, and the branch's earlier ones", (how) => {
  const repo = repository(FILES);
  repo.git("checkout", "-b", "feature");
  begin(repo.commit("Earlier", { "lib/d.txt": "earlier\n" })).commit("Ours", OURS);
  repo.git("checkout", "main");
  repo.commit("Theirs", THEIRS).git("checkout", "feature");
  repo.git(how, "main");
  expect(changedIn(repo)).toEqual(["src/a.txt"]);
});

test("commits that were pushed stay the task's, stray ones too", () => {
  const [origin, repo] = pair();
  begin(repo)
    .commit("Ours", { ...OURS, "lib/d.txt": "stray\n" })
    .git("push");
  expect(changedIn(repo)).toEqual(["lib/d.txt", "src/a.txt"]);
  origin.commit("Theirs", THEIRS);
  repo.git("pull", "--ff-only");
  expect(changedIn(repo)).toEqual(["lib/d.txt", "src/a.txt"]);
});

test("work that comes back squashed stays the task's", () => {
  const [origin, repo] = pair();
  begin(repo).git("checkout", "-b", "feature");
  repo.commit("Ours", OURS).git("checkout", "main");
  origin.commit("Theirs", THEIRS).commit("Squashed", OURS);
  repo.git("pull", "--ff-only");
  expect(changedIn(repo)).toEqual(["src/a.txt"]);
});

test("work on main before the task's branch was made stays the task's", () => {
  const repo = begin(repository(FILES)).commit("Stray", { "lib/d.txt": "stray\n" });
  repo.git("checkout", "-b", "feature");
  expect(changedIn(repo.commit("Ours", OURS))).toEqual(["lib/d.txt", "src/a.txt"]);
});

test("a branch from another worktree, merged and pushed, is the task's", () => {
  const [, repo] = pair();
  worktreeOf(begin(repo)).commit("Helper", { "lib/d.txt": "stray\n" });
  repo.git("merge", "side");
  repo.git("push");
  expect(changedIn(repo)).toEqual(["lib/d.txt"]);
});

test("an edit hidden in a merge is the task's", () => {
  const [origin, repo] = pair();
  begin(repo).commit("Ours", OURS);
  origin.commit("Theirs", THEIRS);
  repo.git("pull", "--no-rebase", "--no-commit");
  repo.commit("Merge", { "lib/c.txt": "hidden\n" });
  expect(changedIn(repo)).toEqual(["lib/c.txt", "src/a.txt"]);
  repo.git("push");
  expect(changedIn(repo)).toEqual(["lib/c.txt", "src/a.txt"]);
});

test("without a reflog, nothing is left out", () => {
  const [origin, repo] = pair();
  begin(repo).commit("Ours", OURS).git("push");
  origin.commit("Theirs", THEIRS);
  repo.git("pull", "--ff-only");
  repo.git("reflog", "expire", "--expire=all", "--all");
  rmSync(repo.path(".git/logs"), { recursive: true, force: true });
  expect(changedIn(repo)).toEqual(["lib/c.txt", "lib/new.txt", "src/a.txt"]);
});

const STRAY = { "lib/d.txt": "stray\n" };

test.each([
  ["pull", "--ff-only", "origin", "side"],
  ["pull", "--rebase", "origin", "side"],
  ["rebase", "origin/side"],
  ["reset", "--hard", "origin/side"],
])("a side branch that main takes in by %s %s is the task's", (...command) => {
  const [origin, repo] = pair();
  begin(repo);
  origin.git("checkout", "-b", "side");
  origin.commit("Helper", { ...OURS, ...STRAY });
  repo.git("fetch");
  repo.git(...command);
  repo.git("push");
  expect(changedIn(repo)).toEqual(["lib/d.txt", "src/a.txt"]);
});

test.each([
  ["rebase", "origin/main"],
  ["reset", "--hard", "origin/main"],
  ["reset", "--hard", "@{u}"],
  ["rebase"],
  ["pull", "--rebase"],
])("the trunk that main takes in by %s %s is not", (...command) => {
  const [origin, repo] = pair();
  begin(repo);
  origin.commit("Theirs", THEIRS);
  repo.git("fetch");
  repo.git(...command);
  expect(changedIn(repo)).toEqual([]);
});

test("what the task did in another worktree stays its own when it comes back by a pull", () => {
  const [origin, repo] = pair();
  const { id } = answer(begin(repo), "task", "show").task;
  const side = worktreeOf(repo);
  side.ok(["task", "switch", id]);
  side.commit("Helper", STRAY);
  origin.commit("Theirs", THEIRS).commit("Squashed", STRAY);
  repo.git("pull", "--ff-only");
  repo.write(OURS).ok(["task", "switch", id]);
  expect(changedIn(repo)).toEqual(["lib/d.txt", "src/a.txt"]);
  repo.git("worktree", "remove", "--force", side.root);
  expect(changedIn(repo)).toContain("lib/d.txt");
});

test("squashed work stays the task's on a follow-up branch", () => {
  const [origin, repo] = pair();
  begin(repo).git("checkout", "-b", "feature");
  repo.commit("Ours", STRAY).git("checkout", "main");
  origin.commit("Theirs", THEIRS).commit("Squashed", STRAY);
  repo.git("pull", "--ff-only");
  repo.git("checkout", "-b", "follow-up");
  expect(changedIn(repo.write(OURS))).toEqual(["lib/d.txt", "src/a.txt"]);
});

test.each(["main", "feature"])(
  "on %s, rewriting the commit at which the task began adds none of its files",
  (branch) => {
    const repo = repository(FILES);
    repo.git("checkout", "-B", branch);
    begin(repo.commit("Earlier", { "lib/d.txt": "earlier\n", "src/b.txt": "earlier\n" }));
    repo.git("commit", "--amend", "--message", "Reworded");
    expect(changedIn(repo)).toEqual([]);
    repo.write(OURS).git("commit", "--all", "--amend", "--no-edit");
    expect(changedIn(repo)).toEqual(["src/a.txt"]);
    repo.git("reset", "--soft", "HEAD~");
    expect(changedIn(repo)).toEqual(["src/a.txt"]);
    expect(changedIn(repo.write(STRAY))).toEqual(["lib/d.txt", "src/a.txt"]);
  },
);

test.each(["--no-rebase", "--rebase"])("while pull %s waits on a conflict, upstream's files do not count", (how) => {
  const [origin, repo] = pair();
  begin(repo).commit("Ours", OURS);
  origin.commit("Theirs", { ...THEIRS, "src/a.txt": "theirs\n" });
  expect(() => repo.git("pull", how)).toThrow();
  expect(changedIn(repo)).toEqual(["src/a.txt"]);
});

test("what another checkout adds to the task's branch is the task's, once the trunk has merged it", () => {
  const [origin, repo] = pair();
  begin(repo).git("checkout", "-b", "feature");
  repo.commit("Ours", OURS).git("push", "origin", "feature");
  origin.commit("Theirs", THEIRS).git("checkout", "feature");
  origin.git("merge", "--no-edit", "main");
  origin.commit("Helper", STRAY).git("checkout", "main");
  origin.git("merge", "--no-ff", "--no-edit", "feature");
  origin.git("checkout", "-b", "other");
  origin.commit("Later", { "lib/later.txt": "theirs\n" }).git("checkout", "main");
  origin.git("merge", "--no-ff", "--no-edit", "other");
  repo.git("checkout", "main");
  repo.git("pull", "--ff-only");
  expect(changedIn(repo)).toEqual(["lib/d.txt", "src/a.txt"]);
});
