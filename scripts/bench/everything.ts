// Times every command, MCP tool, hook event and dashboard route, warm, in the middle of a task on a scratch clone.
import { parseArgs } from "node:util";
import { commandEntries } from "./everything/commands.ts";
import { type Entry, type Measure, measure } from "./everything/entry.ts";
import { hookEntries } from "./everything/hooks.ts";
import { routeEntries, serveDashboard } from "./everything/routes.ts";
import { Scene } from "./everything/scene.ts";
import { toolEntries } from "./everything/tools.ts";
import { connectToServer } from "./mcp-client.ts";
import { Bench } from "./timing.ts";

const USAGE = `usage: bun scripts/bench/everything.ts REPOSITORY [--records N] [--only NAME]... [--runs N]
  --records  fills the journal with this many records first
  --only     times just the entries whose name holds this, such as "resume" or "tool "
  --runs     timed runs of each entry, after one that warms it (default 3)`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    records: { type: "string", default: "0" },
    only: { type: "string", multiple: true, default: [""] },
    runs: { type: "string", default: "3" },
  },
});
const [records, runs] = [Number(flags.records), Number(flags.runs)];
if (positionals.length !== 1 || !(records >= 0 && runs >= 1)) {
  console.error(USAGE);
  process.exit(2);
}

using bench = new Bench(positionals[0]!);
const scene = new Scene(bench, records);
await using mcp = await connectToServer(bench);
await using dashboard = await serveDashboard(bench);

const entries: Entry[] = [
  { name: "git status", readOnly: true, attempt: () => bench.time(["git", "status"]) },
  ...commandEntries(scene),
  ...toolEntries(scene, mcp),
  ...hookEntries(scene),
  ...routeEntries(scene, dashboard),
].filter(({ name }) => flags.only.some((part) => name.includes(part)));
if (entries.length === 0) throw new Error(`no entry's name holds ${flags.only.join(" or ")}`);

const measured: (Entry & Measure)[] = [];
const [skipped, failed]: [string[], string[]] = [[], []];
// Those that only read go first, and so all see the same scene.
for (const entry of entries.toSorted((a, b) => Number(b.readOnly) - Number(a.readOnly))) {
  try {
    if (entry.skip) skipped.push(`${entry.name}: ${entry.skip}`);
    else measured.push({ ...entry, ...(await measure(scene, entry, runs)) });
  } catch (error) {
    failed.push(`${entry.name}: ${(error as Error).message.trim()}`);
  }
}

const figure = (ms: number | undefined): string => (ms?.toFixed(0) ?? "-").padStart(7);
console.log(`${scene.fileCount} files, ${records} earlier records; median wall time and mean CPU time of ${runs} runs`);
console.log("\nwall ms  CPU ms  only reads  entry");
for (const { name, readOnly, ms, cpuMs } of measured.sort((a, b) => b.ms - a.ms)) {
  console.log(`${figure(ms)} ${figure(cpuMs)}  ${(readOnly ? "yes" : "").padEnd(10)}  ${name}`);
}
if (skipped.length > 0) console.log(`\nSkipped\n${skipped.join("\n")}`);
if (failed.length > 0) {
  console.error(`\nFailed\n${failed.join("\n")}`);
  process.exitCode = 1;
}
