// Each kind of evidence decides between files or spans that are otherwise equal.
import { expect, test } from "bun:test";
import { forgetCache, pack, pathsOf, ranked, route, sectionsOf } from "../support/context.ts";
import { repository } from "../support/sandbox.ts";
import { CLOCK, EXPIRY_TASK, INVOICE, SESSION, SESSION_TEST, shop } from "../support/shop.ts";

const clean = shop();
const headingsOf = (text) => sectionsOf(text).map(({ heading }) => heading.split(/[ :]/)[1]);

test.each([
  ["invoce is wrong", INVOICE],
  ["the galelry is slow", "src/ui/gallery.ts"],
  ["Toolbarr flickers", "src/ui/toolbar.ts"],
])("the slip in %j is mended", (task, path) => {
  expect(ranked(clean, task)[0]).toBe(path);
});

test("a word that is more than a slip from any path matches nothing", () => {
  expect(ranked(clean, "gallant")).toEqual([]);
});

test.each([
  ["banner", "tooltip"],
  ["tooltip", "banner"],
])("a report's sentences about the %s outweigh pasted output about the %s", (told, pasted) => {
  const task = `It breaks\n\nThe ${told} stays empty.\n\n\`\`\`\n${`${pasted} ready\n`.repeat(9)}\`\`\`\n`;
  expect(ranked(clean, task).slice(0, 2)).toEqual([`src/ui/${told}.ts`, `src/ui/${pasted}.ts`]);
});

test("a name that a file declares is its first reason, even when it is written as a plain word", () => {
  const declarer = route(clean, "millisecondsnow drifts").selected_files.find(({ path }) => path === CLOCK);
  expect(declarer.passage.name).toBe("millisecondsNow");
  expect(declarer.reasons[0]).toBe("declares millisecondsnow");
});

test.each(["cloning", "wrapping"])("of equal functions, the one that a late commit wrote is shown: %s", (name) => {
  const body = (each) =>
    `export function ${each}(items) {\n${`  items = ${each}Step(items, quota);\n`.repeat(14)}  return items;\n}\n`;
  const before = ["loading", "cloning", "drawing", "wrapping", "hiding"].map(body).join("\n");
  const repo = shop({ "src/list.ts": before });
  ranked(repo, "quota");
  repo.commit("Tidy", { "src/list.ts": before.replace(`${name}(items) {\n`, `$&  items = items.filter(Boolean);\n`) });
  const shown = () => pack(repo, "quota", "--budget", "300").text.match(/(?<=^export function )\w+/gm);
  expect(shown()).toEqual([name]);
  forgetCache(repo);
  expect(shown()).toEqual([name]);
});

test("source is printed before its test, unless the task is about tests", () => {
  const orderFor = (task) =>
    headingsOf(pack(clean, task).text).filter((path) => [SESSION, SESSION_TEST].includes(path));
  expect(orderFor("an expired session is refused")).toEqual([SESSION, SESSION_TEST]);
  expect(orderFor("fix the flaky expired session test")).toEqual([SESSION_TEST, SESSION]);
});

test("what init wrote is no change of the user's", () => {
  const repo = shop();
  repo.ok(["init", "--agent", "claude"]);
  expect(route(repo, "auto").task).toBe("Round invoice amounts");
  const packed = pack(repo, EXPIRY_TASK);
  expect(packed.text).not.toContain("## Changed");
  expect(pathsOf(packed.selected_files_meta)).toContain(SESSION);
});

test("retrieve takes a symbol alone, and lists the files when several declare it", () => {
  expect(clean.json(["retrieve", "invoiceTotal"]).blocks[0]).toMatchObject({ path: INVOICE, ranges: [[1, 3]] });
  const repo = repository({ "a.py": "def twin():\n    pass\n", "b.py": "def twin():\n    pass\n" });
  const { exitCode, stderr } = repo.run(["retrieve", "twin"]);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/a\.py#twin.* .*b\.py#twin/);
});
