// Each small reader of other people's text gives back what was written, however it is laid out.

import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { vitestJudge } from "../../src/graph/test-runners/javascript-config.ts";
import { scriptCalls } from "../../src/graph/test-runners/package-scripts.ts";
import { usedGoModules } from "../../src/index/go-manifest.ts";
import { swiftTargets } from "../../src/index/swift-targets.ts";
import { outlineOf } from "../../wasm/analyze.ts";
import { factsOf } from "../../wasm/facts/analyze.ts";
import { preprocessed } from "../../wasm/preprocess.ts";

const SEEDED = { seed: 5, numRuns: 60 };
const word = fc.stringMatching(/^x[a-z]{1,6}$/);
const words = fc.uniqueArray(word, { minLength: 1, maxLength: 4 });
const quote = (...marks) => fc.constantFrom(...marks.map((mark) => (text) => mark + text + mark));
const treeWith = (text) => ({ text: () => text, json: () => JSON.parse(text), isFolder: () => true });
const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), SEEDED);

test("go.work", () =>
  holds(words, quote("", '"', "`"), fc.boolean(), async (folders, quoted, isBlock) => {
    const lines = folders.map((folder) => `${isBlock ? "\t" : "use "}${quoted(`./${folder}`)} // use (./not)\n`);
    const text = `go 1.22\n// use ./gone\n${isBlock ? `use (\n${lines.join("\n")})` : lines.join("")}`;
    expect(usedGoModules(treeWith(text), "go.work")).toEqual(folders);
  }));

test("Package.swift", () =>
  holds(words, fc.constantFrom("", " ", "\n  "), async (names, gap) => {
    const inner = '.product(name: "p", path: "no")';
    const calls = names.map((name) => `.target(${gap}name:${gap}"${name}", uses: [${inner}], path:${gap}"in/${name}")`);
    expect(swiftTargets(treeWith(calls.join(`,${gap}`)), "Package.swift")).toEqual(
      names.map((name) => ({ name, folder: `in/${name}`, isTest: false })),
    );
  }));

test("a package's scripts", () =>
  holds(words, quote("", '"', "'"), fc.constantFrom(" && ", ";", "||"), async (targets, quoted, joint) => {
    const script = `echo 'jest; mocha'${joint}MODE=${quoted("ci")} vitest run ${targets.map(quoted).join("  ")}`;
    expect(scriptCalls(treeWith(JSON.stringify({ scripts: { test: script } })), "")).toMatchObject([
      { runner: "vitest", environment: { MODE: "ci" }, targets },
    ]);
  }));

test("a Vitest config", () =>
  holds(words, word, quote('"', "'", "`"), async (folders, asked, quoted) => {
    const list = folders.map((folder) => `\n  // ['${asked}/*']\n  ${quoted(`${folder}/[a-z].ts`)},`).join("");
    const config = `{ coverage: { include: ["**"] }, include: [${list}\n] }`;
    expect(vitestJudge(config)(`${folders[0]}/a.ts`)).toBe("taken");
    expect(vitestJudge(config)(`${asked}/a.ts`)).toBe(folders.includes(asked) ? "taken" : "unmatched");
  }));

test("nested use lists", () => {
  const { list } = fc.letrec((again) => ({
    item: fc.oneof({ maxDepth: 3 }, word, fc.tuple(word, again("list"))),
    list: fc.array(again("item"), { minLength: 1, maxLength: 3 }),
  }));
  const spelled = (item) => (item.map ? `${item[0]}::{ ${item[1].map(spelled).join(", /* a, */\n")} }` : item);
  const leaves = (item) => (item.map ? item[1].flatMap(leaves).map((leaf) => `${item[0]}::${leaf}`) : [item]);
  return holds(fc.tuple(word, list), async (item) => {
    const { imports } = await outlineOf("a.rs", `use ${spelled(item)};\n`);
    expect(imports.map(({ specifier }) => specifier)).toEqual(leaves(item));
  });
});

test("Markdown headings", () => {
  const body = fc.constantFrom("", "text\n", "```\n# no\n```\n", "<!--\n# no\n-->\n", "    # no\n");
  const heading = fc.constantFrom(...["# %", "### % ##", "%\n===", "%\n---"]);
  return holds(fc.array(fc.tuple(word, heading, body)), async (sections) => {
    const text = sections.map(([name, form, below]) => `${form.replace("%", name)}\n\n${below}\n`).join("");
    expect((await outlineOf("a.md", text)).symbols.map(({ name }) => name)).toEqual(sections.map(([name]) => name));
  });
});

test("rewriting C keeps every line in its place", () => {
  const line = fc.constantFrom("#if A \\", "#else /*", "#endif", "*/", "MY_API int f() {", "}", "BEGIN_IT(a)", '"', "");
  return holds(fc.array(line, { minLength: 1, size: "medium" }), async (lines) => {
    expect(preprocessed(lines.join("\n")).split("\n")).toHaveLength(lines.length);
  });
});

// Each would take minutes if a pattern started over at every opening.
test("an opening that is never closed is read once", async () => {
  const [quotes, tags] = ['"\\'.repeat(200_000), "<script ".repeat(100_000)];
  expect(preprocessed(quotes)).toBe(quotes);
  expect(vitestJudge(`include: [${quotes}`)("a.test.ts")).toBe("taken");
  expect((await factsOf("a.vue", tags)).imports).toEqual([]);
});
