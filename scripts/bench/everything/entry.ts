// One row of the table, and how it is measured.
import { existsSync, readFileSync } from "node:fs";
import type { Scene } from "./scene.ts";

export interface Measure {
  ms: number;
  cpuMs?: number;
}

/** A command line as `Scene.run` takes it, or anything else that is to be done. */
export type Step = string | ((scene: Scene) => void);

/** Untimed steps around each run. They give it what it needs, and leave the scene as it was. */
export interface Staging {
  before?: Step[];
  after?: Step[];
}

export interface Entry extends Staging {
  name: string;
  readOnly: boolean;
  /** Why it is not timed. */
  skip?: string;
  /** Throws unless the entry did its job. */
  attempt(): Measure | Promise<Measure>;
}

export interface Skip {
  skip: string;
}

const MS_PER_CLOCK_TICK = 10;

function failing(name: string, problem: string): Entry {
  return {
    name,
    readOnly: true,
    attempt(): never {
      throw new Error(problem);
    },
  };
}

/** Entries for each of the product's `names`. Where those and the keys of `cases` differ, an entry fails. */
export function entriesOf<Case extends object | string>(
  surface: string,
  names: string[],
  cases: Record<string, Case[] | Skip>,
  entryOf: (name: string, each: Case) => Entry,
): Entry[] {
  const entries = [...new Set([...names, ...Object.keys(cases)])].flatMap((name): Entry[] => {
    const given = cases[name] ?? [];
    if (!names.includes(name)) return [failing(name, "the product no longer has it")];
    if ("skip" in given) return [{ ...failing(name, given.skip), ...given }];
    if (given.length === 0)
      return [failing(name, "the benchmark has neither arguments for it nor a reason to skip it")];
    return given.map((each) => entryOf(name, each));
  });
  return entries.map((entry) => ({ ...entry, name: `${surface} ${entry.name}` }));
}

/** That of the process and of its children that have ended. Only Linux tells, and in steps of 10 ms. */
function cpuMsOf(pid: number): number | undefined {
  const path = `/proc/${pid}/stat`;
  if (!existsSync(path)) return undefined;
  const ticks = readFileSync(path, "utf8").split(") ")[1]!.split(" ").slice(11, 15);
  return ticks.reduce((sum, each) => sum + Number(each), 0) * MS_PER_CLOCK_TICK;
}

export async function timeRequest(serverPid: number, request: () => Promise<unknown>): Promise<Measure> {
  const [cpuBefore, start] = [cpuMsOf(serverPid), performance.now()];
  await request();
  const ms = performance.now() - start;
  return { ms, cpuMs: cpuBefore === undefined ? undefined : cpuMsOf(serverPid)! - cpuBefore };
}

async function measureOnce(scene: Scene, { before = [], after = [], attempt }: Entry): Promise<Measure> {
  const take = (step: Step): unknown => (typeof step === "string" ? scene.run(step) : step(scene));
  scene.advance();
  before.forEach(take);
  const result = await attempt();
  after.forEach(take);
  return result;
}

export async function measure(scene: Scene, entry: Entry, runs: number): Promise<Measure> {
  scene.rewind();
  await measureOnce(scene, entry);
  const results: Measure[] = [];
  while (results.length < runs) results.push(await measureOnce(scene, entry));
  const cpuTimes = results.flatMap(({ cpuMs }) => cpuMs ?? []);
  return {
    ms: results.map(({ ms }) => ms).sort((a, b) => a - b)[runs >> 1]!,
    cpuMs: cpuTimes.length > 0 ? cpuTimes.reduce((sum, each) => sum + each) / runs : undefined,
  };
}
