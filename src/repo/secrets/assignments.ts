// Values given to a name that announces a secret, in code, config files, command lines and prose.
import { type Finding, MASK_START, maskFindings, matchAt } from "./mask.ts";
import { isSecretOf, secretNamed, type Tie } from "./names.ts";
import { type Place, type TiedValue, unquotedValue } from "./unquoted.ts";

const TRIGGER = /(?:pass|pwd|secret|token|key|auth|credential)[\w-]{0,24}(?![\w.;)-])|identified by(?= ')/gi;
const LONGEST_NAME = 64;
const CONTEXT = 200;
const CONTEXT_ABOVE = 400;

// An assignment in any language, after an optional closing quote and an optional type.
const ASSIGNS =
  /[\\"'`\]*]{0,3}(?:(?:\??: ?| )[\w&'<>[\]| .?]{1,30}? (?==))?[ \t]{0,40}(?::=|=>|\?=|=(?![=~])|:(?!:))[ \t]{0,40}/y;
// The name and the value are two fields: in Kubernetes, in XML attributes, in an XML element, in a YAML block.
const PAIRS = /["']?,?\s[\s+-]{0,40}"?value"?(?:: ?|=(?="))|>(?=[^\s<>]{1,256}<\/)|: [|>]-?\r?\n[+-]?[ \t]{1,40}/y;
// A fallback, a comparison, an argument or a sentence.
const STANDS_NEAR = /(?:["'`][\])]?)? ?(?:\|\||\?\?|or|[!=]==?) ?|["'`], ?|\(| (?:is |was )?/y;
const WRAP = /\(?\r?\n[+-]?[ \t]{1,40}(?=["'])/y;
const QUOTED = /[bru@]?(?:\\"([^"\r\n]*?)\\"|"([^"\\\r\n]*(?:\\.[^"\\\r\n]*)*)"|'([^'\r\n]*)'|`([^`\r\n]*)`)/y;
// A quote or backslash ends a word, unless the word plainly goes on.
const WORD = /[^\s"'`\\]+(?:["'`\\](?![nrt])\w[^\s"'`\\]*)*/y;

function nameStart(text: string, hit: number): number {
  let start = hit;
  while (start > 0 && hit - start < LONGEST_NAME && /[\w.-]/.test(text[start - 1]!)) start--;
  // A lone dash is a diff's, and a letter after a backslash is an escape.
  const hasStrayLead = /^-(?![-D])/.test(text.slice(start, start + 2)) || text[start - 1] === "\\";
  return hasStrayLead && start < hit ? start + 1 : start;
}

/** Whether the quotes only seem to hold a value: they lie between two strings, or in a conditional. */
function isBetweenStrings(value: string, { before, operator }: Place): boolean {
  const joinsStrings = /^ ?[+.,)%] |^ ?[+.] ?\$?[\w.]+( ?[+.] ?|[[(])$|^[,)]| [+.] ?$/.test(value);
  return joinsStrings || (/\? ["']$/.test(before) && /^["'] :/.test(operator));
}

function valueAt(text: string, start: number, place: Place, tie: Tie): (TiedValue & { start: number }) | undefined {
  const wrap = place.operator.includes(",") ? "" : (matchAt(WRAP, text, start)?.[0] ?? "");
  const quoted = matchAt(QUOTED, text, start + wrap.length);
  if (quoted) {
    const value = quoted.slice(1).find((group) => group !== undefined)!;
    const end = quoted.index + quoted[0].length - (quoted[1] === undefined ? 1 : 2);
    return isBetweenStrings(value, place) ? undefined : { value, tie, start: end - value.length };
  }
  const word = matchAt(WORD, text, start)?.[0];
  if (!word) return undefined;
  const after = text.slice(start + word.length, start + word.length + CONTEXT);
  // A word that is no value is still reported, so that the scan can pass over a long one.
  return { ...(unquotedValue(word, after, place) ?? { value: word, tie: "none" }), start };
}

function inspect(text: string, hit: RegExpExecArray): Finding | undefined {
  const end = hit.index + hit[0].length;
  const assigned = matchAt(PAIRS, text, end) ?? matchAt(ASSIGNS, text, end);
  const operator = (assigned ?? matchAt(STANDS_NEAR, text, end))?.[0];
  if (operator === undefined) return undefined;

  const start = nameStart(text, hit.index);
  const name = hit[0].includes(" ") ? "PASSWORD" : text.slice(start, end);
  const secretName = secretNamed(name);
  const before = text.slice(Math.max(0, start - CONTEXT_ABOVE), start);
  if (!secretName || before.endsWith(MASK_START)) return undefined;

  const isArgument = operator === " " && (name.startsWith("--") || name === "PASSWORD");
  const found = valueAt(
    text,
    end + operator.length,
    { name, before, operator },
    assigned || isArgument ? "literal" : "near",
  );
  if (!found) return undefined;
  const extent = { start: found.start, end: found.start + found.value.length };
  if (isSecretOf(secretName, found.value, found.tie)) return { ...extent, type: secretName.type };
  return found.value.length > CONTEXT && found.tie !== "literal" ? extent : undefined;
}

export function maskAssignments(text: string): string {
  return maskFindings(text, TRIGGER, inspect);
}
