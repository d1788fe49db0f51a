// The operations that the views read, typed by their handlers. Nothing here reaches the bundle.
import type { SIGHTS } from "../../commands/see/sights.ts";

type Of<Handler extends { run(...args: never[]): unknown }> = Awaited<ReturnType<Handler["run"]>>;

export interface Outputs {
  explain: Of<typeof import("../../commands/context/explain.ts")>;
  impact: Of<typeof import("../../commands/graph/impact.ts")>;
  "architecture neighbors": Of<typeof import("../../commands/graph/neighbors.ts")>;
  "architecture query": Of<typeof import("../../commands/graph/query.ts")>;
  "task list": Of<typeof import("../../commands/tasks/task-list.ts")>;
  threads: Of<typeof import("../../commands/tasks/threads.ts")>;
  "handoff list": Of<typeof import("../../commands/handoff/list.ts")>;
  replay: Of<typeof import("../../commands/records/replay.ts")>;
  ready: Of<typeof import("../../commands/proof/ready.ts")>;
  "skills scan": Of<typeof import("../../commands/skills/scan.ts")>;
  "loop status": Of<typeof import("../../commands/loop/status.ts")>;
  "loop-metrics": Of<typeof import("../../commands/loop/metrics.ts")>;
  stats: Of<typeof import("../../commands/measure/stats.ts")>;
  findings: Awaited<ReturnType<typeof SIGHTS.findings>>;
  learning: Awaited<ReturnType<typeof SIGHTS.learning>>;
  trends: Awaited<ReturnType<typeof SIGHTS.trends>>;
}
