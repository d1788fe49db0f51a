// Which files a Vitest or Jest config takes. A config is a program, so only patterns that are written out are seen.
import { globMatcher } from "../../index/manifest.ts";
import { isWithin, joinPath } from "../../index/paths.ts";
import { namesIn } from "./runner.ts";

export const USUAL_TEST_NAME = /[./](test|spec)\.[cm]?[jt]sx?$/;
const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\`[^\`]*\``;
// These have `include` and `exclude` keys of their own.
const OTHER_SECTION = /\b(coverage|optimizeDeps|deps|typecheck|benchmark)\s*:\s*\{(?:[^{}]|\{[^{}]*\})*\}/g;

function literalsAt(config: string, key: string): string[] {
  // A list is taken up to its bracket, which is not asked for, so that an open one is read only once.
  const value = new RegExp(String.raw`\b${key}["']?\s*:\s*(${STRING}|\[(?:${STRING}|//.*|[^\]"'\`])*)`, "g");
  return namesIn(config.replace(OTHER_SECTION, ""), value)
    .flatMap((list) => namesIn(list.replace(/^[ \t]*\/\/.*/gm, ""), new RegExp(`(${STRING})`, "g")))
    .map((literal) => literal.slice(1, -1).replaceAll("\\\\", "\\"));
}

function matchesPattern(pattern: string, path: string): boolean {
  try {
    return new RegExp(pattern.replace("<rootDir>", "")).test(`./${path}`);
  } catch {
    return false;
  }
}

export type Verdict = "taken" | "excluded" | "unmatched";

/** `path` is from the config's folder. */
export function vitestVerdict(config: string, path: string): Verdict {
  const included = literalsAt(config, "include");
  const hasProjects = /\b(projects|workspace)\s*:/.test(config);
  const isUsual = (included.length === 0 || hasProjects) && USUAL_TEST_NAME.test(path);
  if (!isUsual && !globMatcher(included)(path)) return "unmatched";
  return !hasProjects && globMatcher(literalsAt(config, "exclude"))(path) ? "excluded" : "taken";
}

export function jestVerdict(config: string, path: string): Verdict {
  const [rootDir = "."] = literalsAt(config, "rootDir");
  // `..` leads up from a config that lies in a folder of the package.
  if (!rootDir.startsWith("..") && !isWithin(joinPath("", rootDir), path)) return "unmatched";
  const patterns = literalsAt(config, "testRegex");
  const globs = literalsAt(config, "testMatch").map((glob) => glob.replace("<rootDir>/", "**/"));
  const isUsual = patterns.length + globs.length === 0 && (USUAL_TEST_NAME.test(path) || path.includes("__tests__/"));
  const matches = (pattern: string): boolean => matchesPattern(pattern, path);
  if (!isUsual && !patterns.some(matches) && !globMatcher(globs)(path)) return "unmatched";
  return literalsAt(config, "testPathIgnorePatterns").some(matches) ? "excluded" : "taken";
}
