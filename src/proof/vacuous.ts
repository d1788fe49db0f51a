// Whether a shell command could ever report a failure. It reads the command's shape, and runs nothing.

const NO_OP =
  /^(\w+=\S*(\s+|$))*((\/usr)?(\/bin\/)?(true|echo|printf|sleep|pwd|date|cd|export|set)(\s|$)|:(\s|$)|exit 0$|$)/;
/** At the end of a pipe, these pass on what they read and hide the exit code of its writer. */
const PASSIVE_READER = /^(tee|tail|head|cat|sort|uniq|wc|less|more|sed|tr|cut)(\s|$)/;
const INNER_SHELL = /^(?:ba|z|da)?sh -c (["'])((?:(?!\1).)*)\1$/s;
const QUOTED_OR_COMMENT = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<=^|\s)#[^\n]*/gs;
const INNERMOST_GROUP = /\(([^()]*)\)|\{\s([^{}]*)\}/;
const FAILING_EXIT = /\bexit(?! 0\b)/;
/** A longer command is a script, and scripts are not looked into. */
const LONGEST_JUDGED = 2000;

function pipelineCanFail(pipeline: string): boolean {
  const stages = pipeline.split("|").map((stage) => stage.trim());
  const last = stages.at(-1)!;
  return !NO_OP.test(last) && !(stages.length > 1 && PASSIVE_READER.test(last));
}

function chainCanFail(chain: string): boolean {
  const [first, ...rest] = chain.split(/(&&|\|\|)/);
  let canFail = pipelineCanFail(first!);
  for (let at = 0; at < rest.length; at += 2) {
    const next = pipelineCanFail(rest[at + 1]!);
    canFail = rest[at] === "&&" ? canFail || next : canFail && next;
  }
  return canFail;
}

function listCanFail(list: string): boolean {
  const chains = list
    .replace(/(&&|\|)\s+/g, "$1 ")
    .split(/[;\n]/)
    .filter((chain) => chain.trim() !== "");
  const stopsOnFailure = /\bset -\w*e/.test(list);
  return (
    FAILING_EXIT.test(list) ||
    (stopsOnFailure ? chains : chains.slice(-1)).some((chain) => !/&\s*$/.test(chain) && chainCanFail(chain))
  );
}

/** True for `true`, `echo ok`, `npm test || true`, `npm test; echo done` and `npm test | tail`. */
export function isVacuous(command: string): boolean {
  if (command.length > LONGEST_JUDGED) return false;
  const inner = INNER_SHELL.exec(command.trim())?.[2];
  if (inner !== undefined) return isVacuous(inner);
  let shape = command.replace(QUOTED_OR_COMMENT, (part) => (part.startsWith("#") ? "" : "_"));
  if (/\bpipefail\b/.test(shape)) shape = shape.replace(/(?<!\|)\|(?!\|)/g, "&&");
  while (INNERMOST_GROUP.test(shape)) {
    shape = shape.replace(INNERMOST_GROUP, (group, subshell, block) => {
      if (FAILING_EXIT.test(block ?? "")) return "exit 1";
      return listCanFail(subshell ?? block ?? group) ? "false" : "true";
    });
  }
  return !listCanFail(shape);
}
