import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { CASES, PARCEL, project, projectWithHistory, TAX, TAX_TASK, taxSource } from "./support.ts";

const caseOf = (files, rest = "") =>
  `[[cases]]\ntask = "${TAX_TASK}"\nexpected_files = ${JSON.stringify(files)}\n${rest}\n`;

test("a single task is measured in each mode, and no pack is saved", () => {
  const repo = project();
  const { cases, by_mode } = repo.json(["benchmark", "--task", TAX_TASK, "--compare"]);
  expect([cases[0].files[0].path, Object.keys(by_mode)]).toEqual([TAX, ["lite", "balanced", "deep"]]);
  expect(repo.exists(".agentpack/context.md") || repo.exists(".agentpack/task.md")).toBe(false);
  expect(repo.json(["pack", "--task", TAX_TASK]).selected_files_meta[0].tokens).toBe(cases[0].files[0].tokens);
});

test("--init and --results-template never overwrite, and the cases file can be committed", () => {
  const repo = project();
  expect(repo.json(["benchmark", "--init"]).written).toBe(true);
  expect(repo.git("status", "--short", "-uall")).toBe(`?? ${CASES}\n`);
  expect(repo.run(["benchmark"]).stderr).toContain("there are no cases");
  for (const flag of ["--init", "--results-template"]) {
    const { path } = repo.json(["benchmark", flag]);
    expect(repo.write({ [path]: "mine" }).json(["benchmark", flag]).written).toBe(false);
    expect(repo.read(path)).toBe("mine");
  }
});

test("misses have their reasons, and targets decide the exit code", () => {
  const repo = project().write({
    [CASES]: caseOf([TAX, PARCEL, "src/gone.ts", "src/banner.ts"], 'task_type = "money"'),
    ".agentignore": "banner.ts\n",
  });
  const report = repo.json(["benchmark"]);
  expect(report.cases[0].misses.map(({ status }) => status).slice(1)).toEqual(["absent", "ignored"]);
  expect(report.by_type.money.scores.hit1).toBe(1);
  const failed = repo.run(["benchmark", "--misses", "--prove-targets"]);
  expect(failed).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("src/gone.ts: there is no such file") });
  expect(repo.run(["benchmark", "--min-recall", "0.25"]).exitCode).toBe(0);
  expect(repo.run(["benchmark", "--min-recall", "0.25", "--min-edit-sites", "0"]).stdout).toContain(
    "no case measures it",
  );
  expect(repo.run(["benchmark", "--task", TAX_TASK, "--prove-targets"]).exitCode).toBe(1);
});

test("skills are scored", () => {
  const skill = (name, description) => ({
    [`.agents/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\nSteps.\n`,
  });
  const repo = project({
    ...skill("tax-rounding", "Use when rounding tax to a cent"),
    ...skill("logos", "Draw logos"),
  });
  repo.write({ [CASES]: caseOf([], 'expected_skills = [" Tax-rounding "]\navoid_skills = ["logos"]') });
  const { skills } = repo.json(["benchmark"]);
  expect(skills).toMatchObject({ recall3: 1, precision3: 1, mrr: 1, noise: 0 });
  expect(skills.tokens).toBeGreaterThan(10);
});

test("a file saved on Windows reads the same, and stays so when a case is added", () => {
  const text = `# mine\r\n${caseOf([".\\src\\tax.ts "]).trim().replaceAll("\n", "\r\n")}`;
  const repo = projectWithHistory().write({ [CASES]: Buffer.from(`\ufeff${text}`, "utf16le") });
  expect(repo.json(["benchmark", "--commits", "2", "--write-cases"]).added).toBe(2);
  expect(repo.json(["benchmark"]).summary).toMatchObject({ cases: 3, scores: { hit1: 1, editSites: 1 } });
  const saved = readFileSync(repo.path(CASES), "utf16le");
  expect(saved).toStartWith(`\ufeff${text}\r\n`);
  expect(saved).not.toMatch(/[^\r]\n/);
});

test.each([
  [caseOf([TAX], "expected_file = []"), "unknown key expected_file"],
  [caseOf([TAX]).replace("cases", "case"), "unknown key case"],
  [caseOf([TAX]).replace("[[cases]]", "[cases]"), "write each one as [[cases]]"],
  [caseOf(["../outside.ts"]), "must be the path of a file"],
  [caseOf(["src/"]), "must be the path of a file"],
  [caseOf([" "]), "must be the path of a file"],
  [caseOf([TAX]).replace(TAX_TASK, " "), "task is empty"],
  [caseOf([TAX], "expected_lines = { a = [3, 4] }"), "first and last lines"],
  [caseOf([TAX], 'base = "nowhere"'), "nowhere is not a commit"],
  [caseOf([TAX], "mode = fast"), "line 4"],
])("a mistake in the file is named: %#", (text, message) => {
  const { exitCode, stderr } = project()
    .write({ [CASES]: text })
    .run(["benchmark"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("flags that do not go together are refused", () => {
  const repo = project();
  for (const flags of [["--commits", "2", "--sample-fixtures"], ["--write-cases"], ["--refresh-public-repos"]]) {
    expect(repo.run(["benchmark", ...flags]).exitCode).toBe(2);
  }
});

test.each([
  "benchmark --commits 2 --write-cases --prove-targets",
  "benchmark --commits 2 --write-cases --mode deep",
  "benchmark --init --min-recall 0",
  "benchmark --results-template --compare",
  "benchmark --task expiry --misses",
  "benchmark --sample-fixtures --no-public-table",
  "perf --repeat 2",
  "perf --mode deep",
  "perf --measure-pack --history 2",
])("a flag that would do nothing is refused: %s", (line) => {
  const words = line.split(" ");
  const { exitCode, stderr } = project().run(words);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(words.findLast((word) => word.startsWith("--")))]);
});

test("capture records the work once, with its start, so that it is replayed from there", () => {
  const repo = project();
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const capture = ["benchmark", "capture", "--since", "HEAD", "--task", `${TAX_TASK} "now" ${secret}`];
  expect(repo.run(capture).stderr).toContain("--allow-empty");
  repo.write({ [TAX]: taxSource("round") });
  expect(repo.json(capture).case.expected_lines).toEqual({ [TAX]: [[3, 3]] });
  expect(repo.json(capture).added).toBe(false);
  expect(repo.read(CASES)).not.toContain(secret);
  repo.git("rm", "--quiet", "--force", TAX);
  expect(repo.json(["benchmark"]).summary).toMatchObject({ cases: 1, scores: { editSites: 1 } });

  const { reports } = repo.json([...capture, "--allow-empty", "--anonymous-report"]);
  expect(JSON.parse(repo.read(reports[1]))).toMatchObject({
    cases: 2,
    language_mix: { typescript: 1 },
    recall: 1,
    misses: 0,
  });
  for (const report of reports) expect(repo.read(report)).not.toMatch(/tax/i);
});

test.each([
  [CASES, "benchmark"],
  [CASES, "benchmark capture --since HEAD --task x --allow-empty"],
  ["huge.toml", "benchmark --cases huge.toml"],
  ["huge.toml", "benchmark --public-repos-file huge.toml"],
  [".agentpack/e2e_cases.toml", "benchmark e2e --agent-command true"],
  [".agentpack/e2e_results.jsonl", "benchmark e2e-report"],
])("%s is refused past its limit: %s", (path, line) => {
  const repo = project();
  repo.hugeFile(path);
  const { exitCode, stderr } = repo.runCapped(line.split(" "));
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`${path} is over the limit of 8 MiB`)]);
});

test("capture gives each file its own lines, whatever its name", () => {
  const names = ["a b.ts", 'q"uote.ts', "订单.ts", "z.ts"];
  const filesWith = (word) => Object.fromEntries(names.map((name, at) => [name, `${"\n".repeat(at)}${word}\n`]));
  const repo = project(filesWith("-- a/z.ts")).write(filesWith("new"));
  expect(repo.json(["benchmark", "capture", "--since", "HEAD", "--task", "x"]).case.expected_lines).toEqual(
    Object.fromEntries(names.map((name, at) => [name, [[at + 1, at + 1]]])),
  );
});
