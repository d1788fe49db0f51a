import { parse, TomlError } from "smol-toml";
import type { Refusal } from "./errors.ts";
import { checkDepth, type JsonObject, MAX_DEPTH } from "./json.ts";

interface Reading {
  /** Gets the file, the line and the cause. */
  refusal(problem: string): Refusal;
  integersAsBigInt?: "asNeeded";
}

/** What a word processor or a web page leaves looks right, so it has to be pointed out. */
function oddCharacterAt(text: string, { line, column }: TomlError): string {
  const near = text.split("\n")[line - 1]?.slice(Math.max(0, column - 2), column + 1) ?? "";
  if (near.includes("\r")) return " (save the file with LF or CRLF line ends)";
  return /\P{ASCII}/u.test(near) ? ` (column ${column} may hold a curly quote or a no-break space)` : "";
}

export function parsedToml(text: string, file: string, { refusal, integersAsBigInt }: Reading): JsonObject {
  try {
    const document = parse(text, { integersAsBigInt, maxDepth: MAX_DEPTH });
    checkDepth(document, file);
    return document;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw refusal(`${file}, line ${error.line}: ${error.message.split("\n")[0]}${oddCharacterAt(text, error)}`);
  }
}
