// A task's text as weighted terms, and the names and paths that it mentions.
import { exactTerm, scanTerms, stemTerm } from "../index/terms.ts";
import { type Emphasis, TaskLayout, UNSEEN } from "./emphasis.ts";

export interface QueryTerm extends Emphasis {
  term: number;
  /** As the task first spells it. */
  word: string;
  /** Made from two neighbouring words, to match an identifier that runs them together. */
  joined: boolean;
}

export interface NameMention extends Emphasis {
  exact: number;
  name: string;
  /** It is written as code: compound, quoted, called, capitalised or reached through a dot. */
  asCode: boolean;
}

export interface PathMention {
  /** Split at slashes, dots and double colons. */
  parts: string[];
  /** The line that a stack frame or a link points at. */
  line?: number;
  /** A frame weighs more the nearer it is to the failure. */
  weight: number;
}

export interface Query {
  text: string;
  title: string;
  terms: QueryTerm[];
  names: NameMention[];
  paths: PathMention[];
  /** Quoted text and error messages, which the source may hold word for word. */
  phrases: string[];
  /** From 0 for a one-line request to 1 for a full report. The two call for different weights. */
  length: number;
}

const SHORT_TASK_WORDS = 14;
const LONG_TASK_WORDS = 45;
const MAX_PHRASES = 12;
// No report comes near these, but a pasted log may, and each costs a look-up.
const MAX_WORDS = 2000;
const MAX_PATHS = 200;

const STOP_WORDS = new Set(
  `a about after again also am an and any are as at be because been being but by can could did do does doesn don for
  from had has have he here hi how if in into is isn it its just like ll me more much my of on or our please re seem
  seems she should so some such than thank thanks that the their them then there these they think this those to too us
  ve very was we were what when where whether which while who why will with would you your
  arent cant couldnt didnt doesnt dont isnt shouldnt wasnt wont`.split(/\s+/),
);

const HTML_COMMENT = /<!--.{0,2000}?-->/gs;
const LINK = /\bhttps?:\/\/\S+/g;
const IDENTIFIER = /[A-Za-z_\u00c0-\u052f][\w\u00c0-\u052f]*/g;
const DOTTED_PATH = /(?<![\w.-])\.?[\w-]+(?:(?:[./\\]|::)\.?[\w-]+)+(?:(", line |:|#L|\()(\d+))?/g;
const PHRASE = /["'`“]([^"'`“”\n]{12,200})["'`”]|(?:Error|Exception|Warning|error|panic|warning): (.{12,200})/g;

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word.toLowerCase());
}

/** Of equally stressed words, those at either end are kept: a log ends with its failure. */
function mostStressed<Word extends Emphasis>(words: Word[]): Word[] {
  if (words.length <= MAX_WORDS) return words;
  const distances = new Map(words.map((word, at) => [word, Math.min(at, words.length - 1 - at)]));
  return words.sort((a, b) => b.weight - a.weight || distances.get(a)! - distances.get(b)!).slice(0, MAX_WORDS);
}

function termsIn(text: string, layout: TaskLayout): QueryTerm[] {
  const terms = new Map<number, QueryTerm>();
  const count = (term: number, word: string, at: number, joined: boolean): void => {
    const entry = terms.getOrInsertComputed(term, () => ({ term, word, joined, ...UNSEEN }));
    if (entry.joined && !joined) Object.assign(entry, { word, joined, inProse: 0, inListings: 0 });
    if (joined === entry.joined) layout.count(entry, at);
  };
  let previous = "";
  let previousEnd = -1;
  scanTerms(text, (term, _exact, start, end, compound) => {
    const word = text.slice(start, end);
    if (!compound) {
      const isNeighbour = previous !== "" && start >= previousEnd && start - previousEnd <= 1;
      if (isNeighbour && !(isStopWord(previous) && isStopWord(word)))
        count(stemTerm(previous + word), `${previous} ${word}`, start, true);
      previous = word;
      previousEnd = end;
    }
    if (!isStopWord(word)) count(term, word, start, false);
  });
  return mostStressed([...terms.values()]);
}

function isWrittenAsCode(text: string, name: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 2), at);
  const after = text.slice(at + name.length, at + name.length + 2);
  const isCapitalisedMidSentence = /^[A-Z]/.test(name) && /\w $/.test(before);
  return (
    /.[A-Z_]/.test(name) || /[`#]$|\w\.$|::$/.test(before) || /^[`(]|^\.\w|^::/.test(after) || isCapitalisedMidSentence
  );
}

function namesIn(text: string, layout: TaskLayout): NameMention[] {
  const names = new Map<number, NameMention>();
  for (const { 0: name, index } of text.matchAll(IDENTIFIER)) {
    if (name.length < 3 || isStopWord(name)) continue;
    const exact = exactTerm(name);
    const mention = names.getOrInsertComputed(exact, () => ({ exact, name, asCode: false, ...UNSEEN }));
    mention.asCode ||= isWrittenAsCode(text, name, index);
    layout.count(mention, index);
  }
  return mostStressed([...names.values()]);
}

function pathsIn(text: string): PathMention[] {
  const matches = [...text.matchAll(DOTTED_PATH)];
  const frames = matches.filter((match) => match[2] !== undefined);
  // Python prints the failing frame last, and everyone else prints it first.
  if (frames.some((frame) => frame[1] === '", line ')) frames.reverse();
  const depths = new Map(frames.map((frame, depth) => [frame, depth]));
  const mentions = new Map<string, PathMention>();
  for (const match of [...frames, ...matches]) {
    const [whole, separator = "", line = ""] = match;
    mentions.getOrInsertComputed(whole, () => ({
      parts: whole
        .slice(0, whole.length - separator.length - line.length)
        .split(/[./\\:]+/)
        .filter(Boolean),
      line: line ? Number(line) : undefined,
      weight: 1 / Math.sqrt(1 + (depths.get(match) ?? 0)),
    }));
  }
  return [...mentions.values()].filter((_, at) => Math.min(at, mentions.size - 1 - at) < MAX_PATHS / 2);
}

/** A message mixes fixed words with values, so its runs of plain words are what the source holds. */
function phrasesIn(text: string): string[] {
  const messages = Array.from(text.matchAll(PHRASE), (match) => match[1] ?? match[2]!);
  const runs = messages.flatMap((message) => message.match(/[A-Za-z]+(?:,? [A-Za-z]+){2,4}/g) ?? []);
  return [...new Set(runs.filter((run) => run.length >= 12))].slice(0, MAX_PHRASES);
}

export function parseQuery(task: string): Query {
  const text = task.replace(HTML_COMMENT, "").trim() || task.trim();
  const prose = text.replace(LINK, " ").trim() || text;
  const layout = new TaskLayout(prose);
  const words = prose.split(/\s+/).length;
  const length = Math.log(words / SHORT_TASK_WORDS) / Math.log(LONG_TASK_WORDS / SHORT_TASK_WORDS);
  return {
    text,
    title: prose.slice(0, layout.titleEnd),
    terms: termsIn(prose, layout),
    names: namesIn(prose, layout),
    paths: pathsIn(text),
    phrases: phrasesIn(prose),
    length: Math.min(1, Math.max(0, length)),
  };
}
