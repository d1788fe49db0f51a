// A small project with source, tests, docs, configuration, workspaces and some history.
import { repository } from "./sandbox.ts";

const NOUNS = "avatar banner badge locale theme widget gallery sitemap toolbar tooltip".split(" ");
const VERBS = "load draw sort hide scale merge clone flush print shift trim wrap".split(" ");

/** Functions that have nothing to do with any task, so that a file is too long to be shown whole. */
export function padding(noun, verbs = VERBS) {
  return verbs
    .map(
      (verb) => `export function ${verb}_${noun}(items: string[], depth: number): string[] {
  const ${noun}s = items.filter((item) => item.length > depth);
  for (const ${noun} of ${noun}s) console.log("${verb}", ${noun}, depth);
  return ${noun}s.map((${noun}) => ${noun}.slice(depth).padEnd(depth * 2));
}
`,
    )
    .join("\n");
}

export const SESSION = "src/auth/session.ts";
export const CLOCK = "src/util/clock.ts";
export const SESSION_TEST = "test/session.test.ts";
export const SESSION_DOCS = "docs/sessions.md";
export const INVOICE = "packages/billing/src/invoice.ts";
export const EXPIRY_TASK = "refreshSession keeps an expired session alive";

const SHOP_FILES = {
  "package.json": JSON.stringify({
    name: "shop",
    main: "src/main.ts",
    workspaces: ["packages/*"],
    scripts: { test: "vitest run" },
    devDependencies: { vitest: "3.0.0" },
  }),
  "README.md": "# Shop\n\nA small web shop.\n\n## Installation\n\nInstall it with the package manager.\n",
  Dockerfile: "FROM node:22\nEXPOSE 8080\nCMD node src/main.ts\n",
  ".github/workflows/release.yml": "name: release\non: push\njobs:\n  publish:\n    runs-on: ubuntu-latest\n",
  "src/main.ts":
    'import { refreshSession } from "./auth/session.ts";\n\nexport function start(current) {\n  return refreshSession(current);\n}\n',
  [SESSION]: `import { millisecondsNow } from "../util/clock.ts";

${padding("cookie")}
/** Extends a session unless it has expired. */
export function refreshSession(session: Session): Session {
  const isExpired = session.deadline < millisecondsNow(0);
  if (isExpired) throw new Error("the session has expired for good");
  return { ...session, deadline: millisecondsNow(3600) };
}

${padding("header")}`,
  [CLOCK]: `${padding("zone")}
export function millisecondsNow(offsetSeconds: number): number {
  const offset = offsetSeconds * 1000;
  if (!Number.isFinite(offset)) throw new RangeError("the offset must be finite");
  return Date.now() + offset;
}

${padding("calendar")}`,
  [SESSION_TEST]: `import { refreshSession } from "../src/auth/session.ts";

test("an expired session is refused", () => {
  expect(() => refreshSession({ deadline: 0 })).toThrow();
});
`,
  [SESSION_DOCS]: "# Sessions\n\n## Expired sessions\n\n`refreshSession` keeps a session alive until it has expired.\n",
  "src/release.ts": "export function publishRelease(node: string) {\n  return node.trim();\n}\n",
  "packages/billing/package.json": '{ "name": "@shop/billing" }',
  [INVOICE]: `export function invoiceTotal(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + Math.round(amount), 0);
}
`,
  "packages/reports/package.json": '{ "name": "@shop/reports" }',
  "packages/reports/src/summary.ts": "export function summaryTotal(rows: number[]) {\n  return rows.length;\n}\n",
  // These make the first commit too large to count as files changing together.
  ...Object.fromEntries(NOUNS.map((noun) => [`assets/${noun}.svg`, "<svg/>\n"])),
  ...Object.fromEntries(NOUNS.map((noun) => [`src/ui/${noun}.ts`, padding(noun, VERBS.slice(0, 4))])),
};

export const UI_FILES = NOUNS.map((noun) => `src/ui/${noun}.ts`);

export function shop(furtherFiles = {}) {
  const repo = repository({ ...SHOP_FILES, ...furtherFiles });
  const touched = (...paths) => Object.fromEntries(paths.map((path) => [path, `${repo.read(path)}// Reviewed.\n`]));
  repo.commit("Shorten the session deadline", touched(SESSION, SESSION_TEST));
  return repo.commit("Round invoice amounts", touched(INVOICE));
}
