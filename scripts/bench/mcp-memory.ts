// Follows the MCP server's memory over 1,000 calls. It needs `ps`.
import { connectToServer } from "./mcp-client.ts";
import { Bench, EXECUTABLE } from "./timing.ts";

const [repository] = process.argv.slice(2);
if (!repository) {
  console.error("usage: bun scripts/bench/mcp-memory.ts REPOSITORY");
  process.exit(2);
}

const CALLS = 1000;
const CALLS_PER_SAMPLE = 100;

using bench = new Bench(repository);
const tasks = bench.lines(["git", "log", "--no-merges", "--format=%s", "--max-count=200"]);
bench.time([EXECUTABLE, "summarize"]);

await using server = await connectToServer(bench);
const megabytes = (): number => Math.round(Number(bench.output(["ps", "-o", "rss=", "-p", `${server.pid}`])) / 1024);
const memory = [megabytes()];
for (let run = 1; run <= CALLS; run++) {
  const tool = run % 10 === 0 ? "pack_context" : "route_task";
  await server.call(tool, { task: tasks[run % tasks.length], thread_id: "bench" });
  if (run % CALLS_PER_SAMPLE === 0) memory.push(megabytes());
}
console.log(`MB at the start, then after each ${CALLS_PER_SAMPLE} calls: ${memory.join(", ")}`);
await Bun.sleep(15_000);
console.log(`MB after 15 s of rest: ${megabytes()}`);
