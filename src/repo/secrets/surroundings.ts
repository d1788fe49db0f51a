// Whether a line belongs to a YAML or INI file, judged by the lines above it. Text reaches the redactor with no path.

// A diff's sign and a line's number come before the line itself.
const MARGIN = /^(?:[+-](?! \S)|\s*\d+[|:])?\s*/;
const BLANK_OR_COMMENT = /^(#|$)/;

interface Syntax {
  /** A line that code would not have. */
  telling: RegExp;
  /** A line that both may have. */
  neutral: RegExp;
}

const YAML: Syntax = {
  telling:
    /^(?:(?:- )?(?!(?:else|try|finally|except|default|public|private|protected):)[a-z_][\w.-]*:|---|`{3,}ya?ml|- [\w.-]+: .*|\w+-[\w-]+: .*[^,;]|[\w.]+: (?:\d+|localhost|\w+:\/\/\S+))$/,
  neutral: /^[\w.]+: [^=]*[^,;({[]$/,
};
const INI: Syntax = {
  telling: /^(?:\[[\w .:"-]+\]|`{3,}(?:ini|properties))$/,
  neutral: /^(?:;.*|[\w.-]+ ?=[^()]*)$/,
};

/** `before` is the text up to the name of a line whose `operator` is a colon or an equals sign. */
export function isInSettings(before: string, operator: string): boolean {
  const { telling, neutral } = operator.includes("=") ? INI : YAML;
  const above = before.split("\n").slice(0, -1);
  const lines = above.map((line) => line.replace(MARGIN, "").trimEnd());
  const decisive = lines.findLast((line) => telling.test(line) || !(BLANK_OR_COMMENT.test(line) || neutral.test(line)));
  return decisive !== undefined && telling.test(decisive);
}
