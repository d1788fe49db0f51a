// Lists of tables in a TOML file that people write, such as `[[cases]]`.
import { posix } from "node:path";
import { closest } from "fastest-levenshtein";
import { parseToml } from "../repo/config.ts";
import { UsageError } from "../repo/errors.ts";
import { type Fields, type ValuesOf, valuesOf } from "../repo/fields.ts";

export interface Entry<F extends Fields> {
  values: ValuesOf<F>;
  /** As written, for the keys of `others`. */
  table: Record<string, unknown>;
  /** Where it stands, for a message. */
  label: string;
}

export const TEXT = { type: "string", description: "" } as const;
export const REQUIRED_TEXT = { ...TEXT, required: true } as const;
export const TEXTS = { type: "list", description: "" } as const;

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A mistyped key would silently change what is measured. */
function refuseUnknownKeys(table: Record<string, unknown>, known: string[], label: string): void {
  const unknown = Object.keys(table).find((key) => !known.includes(key));
  if (unknown) throw new UsageError(`${label}: unknown key ${unknown}`, `The nearest is ${closest(unknown, known)}.`);
}

/** The `[[name]]` tables of `text`, which was read from `path`. `others` are keys that the caller checks. */
export async function readTables<F extends Fields>(
  { text, path }: { text: string; path: string },
  name: string,
  fields: F,
  others: string[] = [],
): Promise<Entry<F>[]> {
  const document = await parseToml(text, path);
  refuseUnknownKeys(document, [name], path);
  const tables = document[name] ?? [];
  if (!Array.isArray(tables) || !tables.every(isTable)) throw new UsageError(`${path}: write each one as [[${name}]]`);
  return tables.map((table, at) => {
    const label = `${path}, entry ${at + 1}`;
    refuseUnknownKeys(table, [...Object.keys(fields), ...others], label);
    return { values: valuesOf(fields, table, (key) => `${label}: ${key}`), table, label };
  });
}

/** A path from the root, however its writer's system spells it. */
export function cleanPath(path: string, label: string): string {
  const clean = posix.normalize(path.trim().replaceAll("\\", "/"));
  if (/^(\/|\.\.(\/|$)|[a-z]:\/)/i.test(clean)) throw new UsageError(`${label}: ${path} must be a path from the root`);
  return clean;
}
