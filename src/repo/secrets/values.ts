// Tells a secret from the other things that stand where one could: references, placeholders, names and labels.
import { MASK_START } from "./mask.ts";

const REFERENCE =
  /^(\$[A-Za-z_]+[:@/]?)+$|^\$[A-Z_\d]+$|^\$[a-z_]+\d?$|^\$\w+(->|\[|[.:][A-Za-z_]+$)|\$[{(]|[#{%]\{|\{%|<[%?]|^[{[<(].*[}\]>)]$|\{[\w.[\]!:]*\}|^%\w+%$|^@[\w.]+@$|^%[\d$.]*[a-z]$|%[sv]\b|%\(\w+\)|^(\.{0,2}|~)\/[\w.-]+\/|^[a-z+]+:\/\/|^(arn|env|file|classpath|vault):|^ENC[[(]/;
const FILLER =
  /^[^A-Za-z\d]*$|^(.)\1*$|\*{3}|x{5}|X{5}|\.{3}|…|^(your|YOUR|Your)|[_-](here|HERE)$|^(change|replace)[_-]?(me|this|it)$|^(placeholder|redacted|todo|PLACEHOLDER|REDACTED|TODO)$/;

/** A reference to a secret that is kept elsewhere, a stand-in for one, or a mask of ours. */
export function isPlaceholder(value: string): boolean {
  return value.includes(MASK_START) || REFERENCE.test(value) || FILLER.test(value);
}

/** The lower-case words and numbers of a name in any naming style. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** Whether `value` reads as a machine's choice: it changes between letters, capitals and digits more than names do. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || !/^[\w+/=.~:|-]+$/.test(value)) return false;
  if (/^[\da-f-]{16,}$/i.test(value)) return /\d/.test(value) && /[a-f]/i.test(value);
  if (/[a-z\d]{20}/i.test(value) && /[a-z]/i.test(value) && /\d{3}|\d\D+\d+\D+\d/.test(value)) return true;
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const isMixed = /\d/.test(value) || value.length >= 20;
  return isMixed && pieces.length >= 5 && pieces.join("").length / pieces.length < 3;
}

/** One word that mixes letters with digits or symbols, as a password that someone made up does. */
export function looksMadeUp(value: string): boolean {
  return value.length >= 7 && !/\s/.test(value) && /[A-Za-z]/.test(value) && /[\d!@#$%^&*]/.test(value);
}
