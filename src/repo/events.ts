// Statistics of read-only commands. They are kept with the cache: the journal would make a mere read wait for a lock.

import { appendFileSync, renameSync, rmSync, statSync } from "node:fs";
import { parsedObject } from "./json.ts";
import type { Repository } from "./repository.ts";
import { readState, statePath } from "./state.ts";

export interface Retrieval {
  event: "retrieval";
  path: string;
  characters: number;
  /** Whether the last pack showed code of the file; absent if there was no pack. */
  packed?: boolean;
}

export interface Compression {
  event: "compression";
  characters: number;
  characters_before: number;
}

export type LoggedEvent = (Retrieval | Compression) & { time: string };

const LOG = "cache/events.jsonl";
const OLDER_LOG = "cache/events.old.jsonl";
const MAX_LOG_BYTES = 256 * 1024;

/** Where there is no cache, or it cannot be written, nothing is noted. */
export function noteEvents(repo: Repository, events: (Retrieval | Compression)[]): void {
  const time = new Date().toISOString();
  try {
    const path = statePath(repo, LOG);
    appendFileSync(path, events.map((event) => `${JSON.stringify({ time, ...event })}\n`).join(""));
    if (statSync(path).size > MAX_LOG_BYTES) renameSync(path, statePath(repo, OLDER_LOG));
  } catch {
    // Statistics are never worth failing the answer for.
  }
}

function eventsIn(line: string): LoggedEvent[] {
  const logged = parsedObject(line) as LoggedEvent | undefined;
  if (!logged) return [];
  const isKnown = logged.event === "retrieval" ? typeof logged.path === "string" : logged.characters_before >= 0;
  return isKnown && typeof logged.time === "string" && logged.characters >= 0 ? [logged] : [];
}

/** Oldest first. */
export function readEvents(repo: Repository): LoggedEvent[] {
  return [OLDER_LOG, LOG].flatMap((name) => (readState(repo, name) ?? "").split("\n").flatMap(eventsIn));
}

export function clearEvents(repo: Repository): void {
  for (const name of [OLDER_LOG, LOG]) rmSync(statePath(repo, name), { force: true });
}
