// What the name of a variable, key or flag says about its value.
import { isPlaceholder, looksMadeUp, looksRandom, wordsOf } from "./values.ts";

/** `chosen` values may be any word; `issued` ones are made by a machine; `possible` names mostly mean something else. */
type Strength = "chosen" | "issued" | "possible";

export interface SecretName {
  type: "password" | "secret" | "api-key" | "token";
  strength: Strength;
  words: string[];
}

/**
 * How a value is tied to its name, which says how much else it could be.
 * - `setting`: nothing but the value can stand there, as in `NAME=value` or `--flag=value`.
 * - `line`: the rest of a line of YAML or INI.
 * - `literal`: a string, which may also be a label or the name of a field.
 * - `near`: merely beside the name, as in a call or a sentence.
 */
export type Tie = "setting" | "line" | "literal" | "near" | "none";

const QUALIFIER =
  /^(\d+|prod(uction)?|staging|dev|live|test|value|base|b|hex|old|new|plain(text)?|raw|confirm(ation)?)$/;
const NOT_A_VALUE = /^(is|has|use|no|show|hide|allow|require|forgot|public|pub|publishable|site|page|cache)$/;
const ACCOUNT =
  /^(db|database|user|admin|root|smtp|mail|email|ftp|ssh|proxy|auth|redis|mysql|mongo|pg|postgres|default|key|store)$/;
const SERVICE = /^(db|database|root|smtp|ftp|redis|mysql|mongo|pg|postgres|keystore|jwt)$/;
const KEY_KIND =
  /^(api|access|private|priv|signing|encryption|master|account|app|auth|client|license|consumer|hmac|aes|subscription|session|shared|service|admin|deploy)$/;
const TOKEN_KIND = /^(api|access|auth|oauth|refresh|bearer|bot|session|private|secret|personal|security|admin)$/;

const KEYWORD =
  /^(true|false|null|none|undefined|empty|default|required|optional|string|text|bytes|number|boolean|bool|integer|object|unknown|never|value|input|self|this|hidden|enabled|disabled|inherit|prompt|write|read|pass|passwd|password|token)$/i;
// Strings that tests put where a password goes: they say so, and hold only stock words. Masking them would hide code.
const MADE_FOR_TESTS =
  /test|fake|dummy|mock|example|sample|invalid|wrong|incorrect|bad|some|other|new|old|^no|not|foo|^(pass(word|wd)?|pwd?|secret)$/i;
const ONLY_STOCK_WORDS =
  /^(?:testing|test|fake|dummy|mock|example|sample|invalid|wrong|incorrect|bad|some|another|other|new|old|not?|foo|bar|my|the|this|is|a|user|client|password|passwd|pass|pwd?|secret|key|token|hash|value|123456|12345|1234|123|[12]|[ _.!-]){1,8}$/i;
// People make real passwords of stock words too, and add a number or a mark because a policy demands it.
const PLAINLY_FALSE = /^[a-z\d_.-]*(test|fake|dummy|mock|invalid|wrong|incorrect)[a-z\d_.-]*$/;
// Of a package whose name ends in a word such as `password`.
const VERSION_RANGE = /^(?:[~^]|[<>]=? ?)?\d{1,3}\.\d{1,3}\.\d{1,3}$|^(?:workspace|catalog):[*^~]?$/;
const PROSE_WORD =
  /\b(a|an|the|is|are|be|to|of|for|in|not|no|or|and|your|my|must|de|la|le|du|di|da|pass\w*|secret|key)\b/;

function meaningOf(words: string[], isConstant: boolean): [SecretName["type"], Strength] | undefined {
  const [last = "", before = ""] = words.toReversed();
  if (NOT_A_VALUE.test(before) || /^(is|has)$/.test(words[0] ?? "")) return undefined;
  if (/(pass(word|wd|phrase)|(require|store|key|ssh)pass)$/.test(last)) return ["password", "chosen"];
  if (last === "pass" || last === "pwd") return ["password", !before || ACCOUNT.test(before) ? "chosen" : "possible"];
  if (/secret(key)?$/.test(last) || (last === "key" && before === "secret")) return ["secret", "chosen"];
  if (/(api|access|private)key$/.test(last) || (last === "key" && KEY_KIND.test(before))) return ["api-key", "issued"];
  if (last === "key") return isConstant ? ["api-key", "possible"] : undefined;
  if (/^(auth|access|api)token$/.test(last)) return ["token", "issued"];
  if (last === "token") return ["token", isConstant || TOKEN_KIND.test(before) ? "issued" : "possible"];
  return /^(auth|credentials?)$/.test(last) ? ["token", "possible"] : undefined;
}

export function secretNamed(name: string): SecretName | undefined {
  const words = wordsOf(name);
  while (words.length > 1 && QUALIFIER.test(words.at(-1)!)) words.pop();
  const meaning = meaningOf(words, !/[a-z]/.test(name) && words.length > 1);
  return meaning && { type: meaning[0], strength: meaning[1], words };
}

/** A name, key or label that speaks of the secret, such as `new_password` or `Password:`. */
function echoesName(value: string, name: SecretName): boolean {
  if (!/^[A-Za-z_.:/@ -]+\d?$/.test(value) || /^(my|super|very|top)[_-]?(s[eu]|strong)/i.test(value)) return false;
  const isOwn = (word: string): boolean => name.words.includes(word) && /pass|pwd|secret|token|key/.test(word);
  return wordsOf(value).some((word) => word === "password" || isOwn(word));
}

const opensSomething = ({ words }: SecretName): boolean => words.some((word) => SERVICE.test(word) || word === "admin");

function isStandIn(value: string, name: SecretName): boolean {
  if (!ONLY_STOCK_WORDS.test(value)) return false;
  return /[\d!]/.test(value) ? PLAINLY_FALSE.test(value) && !opensSomething(name) : MADE_FOR_TESTS.test(value);
}

function couldBeChosen(value: string, { words }: SecretName): boolean {
  if (/\s/.test(value)) return /^[a-z]+( [a-z]+){3,}$/.test(value) && !PROSE_WORD.test(value);
  // Labels are capitalised, or in another script. That of a service's password takes more than one word.
  if (/^[A-Z][a-z]+$/.test(value) && words.some((word) => SERVICE.test(word))) return true;
  return /\d/.test(value) || (/^[!-~]+$/.test(value) && !/^[A-Z][a-z-]+[:.]?$|^[A-Z]+(_[A-Z]+)+$/.test(value));
}

export function isSecretOf(name: SecretName, value: string, tie: Tie): boolean {
  if (tie === "none" || value.length < 4 || isPlaceholder(value) || KEYWORD.test(value)) return false;
  if (looksRandom(value)) return name.strength !== "possible" || value.length >= 16;
  if (name.strength === "possible" || (tie !== "setting" && echoesName(value, name))) return false;
  if (name.strength === "issued") {
    return tie !== "near" && value.length >= 8 && (looksMadeUp(value) || (tie === "setting" && value.length >= 16));
  }
  if (tie === "near") return looksMadeUp(value) && /\d/.test(value) && !/[/:]/.test(value) && !isStandIn(value, name);
  if (tie === "setting") return true;
  if (VERSION_RANGE.test(value)) return opensSomething(name);
  return couldBeChosen(value, name) && !(tie === "literal" && isStandIn(value, name));
}
