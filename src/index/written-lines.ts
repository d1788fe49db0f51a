// The source lines that commits wrote, as hashes. A line is recognised by its words, so it is found wherever it moves.
import { PLAIN_PATCHES, tryGit } from "../repo/git.ts";
import type { Repository } from "../repo/repository.ts";
import { decodeText } from "../repo/text.ts";
import { kindOf } from "./file-kind.ts";
import { MAX_FILE_BYTES } from "./sniff.ts";
import { exactTerm } from "./terms.ts";

const MAX_LINES_PER_COMMIT = 1000;
// A short line, such as a closing brace, could be anyone's.
const ADDED_LINE = /\n\+(?!\+\+ )[ \t]*[^ \t\n].{8,}/g;

function isSource(path: string): boolean {
  return ["code", "test"].includes(kindOf(path)) && !path.includes("\n");
}

/** By commit id. A clone that lacks old contents gives what there is. */
export async function readWrittenLines(
  repo: Repository,
  commits: { id: string; paths: string[] }[],
): Promise<Map<string, number[]>> {
  const ofSource = commits.filter(({ paths }) => paths.some(isSource));
  if (ofSource.length === 0) return new Map();
  const paths = new Set(ofSource.flatMap((commit) => commit.paths).filter(isSource));
  const input = [...ofSource.map(({ id }) => id), "--", ...paths].join("\n");
  const format = ["--format=%x00%H", "--no-show-signature", "--unified=0", "--no-follow", ...PLAIN_PATCHES];
  const limit = ["-c", `core.bigFileThreshold=${MAX_FILE_BYTES}`];
  const log = await tryGit(repo, [...limit, "log", ...format, "--root", "--no-walk", "--stdin"], { input });
  return new Map(
    decodeText(log.stdout)
      .split("\0")
      .map((record) => {
        const lines = record.matchAll(ADDED_LINE).take(MAX_LINES_PER_COMMIT);
        return [record.slice(0, record.indexOf("\n")), [...new Set(lines.map(([line]) => exactTerm(line)))]];
      }),
  );
}
