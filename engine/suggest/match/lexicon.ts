// How close one word is to the words of an ontology.
import { distance } from 'fastest-levenshtein';
import { stemmer } from 'stemmer';
import { distinct, memoised } from '../../model/collections';
import {
  ABBREVIATIONS,
  KINDS,
  OPPOSITES,
  PHRASES,
  RELATED,
  SLIGHT,
  SYNONYMS,
  TURNING_PREFIX,
  VAGUE,
} from '../vocabulary';
import { canonical, meaningOf } from '../words';

const CLOSENESS = {
  same: 1,
  synonym: 0.95,
  stem: 0.85,
  typo: 0.85,
  short: 0.75,
  related: 0.72,
  kind: 0.7,
  kin: 0.68,
  ending: 0.6,
};

const LONGEST_COMPOUND = 40;

const rootOf = (word: string): string => stemmer(canonical([word])[0] ?? word);

function neighboursIn(groups: readonly string[][], keyOf: (word: string) => string): Map<string, string[]> {
  const pairs = groups.flatMap((group) => group.flatMap((a) => group.map((b) => [keyOf(a), keyOf(b)] as const)));
  const others = Map.groupBy(
    pairs.filter(([a, b]) => a !== b),
    ([word]) => word,
  );
  return new Map([...others].map(([word, found]) => [word, found.map(([, other]) => other)]));
}

const RELATED_ROOTS = neighboursIn(RELATED, rootOf);
const OPPOSED = neighboursIn(OPPOSITES, String);
const WIDER = Map.groupBy(
  KINDS.flatMap(([wider = '', ...kinds]) => kinds.map((kind) => ({ kind: rootOf(kind), wider: rootOf(wider) }))),
  ({ kind }) => kind,
);
const EVERYDAY = new Set([SYNONYMS, RELATED, KINDS, OPPOSITES, [...VAGUE], [...ABBREVIATIONS.values()]].flat(2));

export const weightOf = (word: string): number => (SLIGHT.has(word) ? 0.15 : VAGUE.has(word) ? 0.55 : 1);

const isNumeral = (word: string): boolean => word.charAt(0) <= '9';

export const areOpposed = (a: string, b: string): boolean =>
  OPPOSED.get(a)?.includes(b) === true || (a !== b && isNumeral(a) && isNumeral(b));

/** `popul` for population, or `brthdt` without its vowels. */
function isShortFor(short: string, word: string): boolean {
  if (short.length < 3 || word.length < short.length + 2) return false;
  return word.startsWith(short) || (word[0] + word.slice(1).replace(/[aeiou]/g, '')).startsWith(short);
}

/** Forms of one word that a stemmer keeps apart, such as `creation` and `created`. */
function areKin(a: string, b: string): boolean {
  const shared = Math.max(5, Math.min(a.length, b.length) - 2);
  return (
    a.length >= shared &&
    b.length >= shared &&
    a.slice(0, shared) === b.slice(0, shared) &&
    !(EVERYDAY.has(a) && EVERYDAY.has(b))
  );
}

export class Lexicon {
  readonly rootOf = memoised(rootOf);
  /** The words of the ontology's names that a word may stand for, each with its closeness. */
  readonly wordsNear = memoised((word: string) => this.findNear(word));
  private readonly meaningOf = memoised(meaningOf);
  private readonly byRoot: Map<string, string[]>;
  private readonly byInitial: Map<string | undefined, string[]>;
  private readonly whole: Set<string>;

  /** `names` are the ontology's; `prose` are its descriptions, whose words are whole words too. */
  constructor(names: readonly string[], prose: readonly string[]) {
    const named = new Set(names.flatMap((name) => this.plainWords(name)));
    this.whole = new Set([...EVERYDAY, ...named, ...prose.flatMap((text) => this.plainWords(text))]);
    const words = new Set([...named].flatMap((word) => (EVERYDAY.has(word) ? word : this.parted(word, EVERYDAY))));
    this.byRoot = Map.groupBy(words, (word) => this.rootOf(word));
    this.byInitial = Map.groupBy(words, (word) => word[0]);
  }

  plainWords(text: string): string[] {
    return text
      .replace(/(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu, ' ')
      .split(/[\s_]+/)
      .flatMap(this.meaningOf)
      .flatMap((word) => PHRASES.get(word) ?? word);
  }

  nameWords(name: string): string[] {
    return distinct(this.plainWords(name).flatMap((word) => (EVERYDAY.has(word) ? word : this.parted(word, EVERYDAY))));
  }

  headerWords(header: string): string[] {
    return this.nameWords(header.replace(/#/g, ' number ').replace(/%/g, ' percent ')).flatMap((word) =>
      this.byRoot.has(this.rootOf(word)) || EVERYDAY.has(word) ? word : this.parted(word, this.whole),
    );
  }

  /** The roots that may stand for a word, itself included. */
  rootsNear(word: string): Map<string, number> {
    const root = this.rootOf(word);
    return new Map([
      ...(WIDER.get(root) ?? []).map(({ wider }) => [wider, CLOSENESS.kind] as const),
      ...(RELATED_ROOTS.get(root) ?? []).map((other) => [other, CLOSENESS.related] as const),
      [root, CLOSENESS.stem],
    ]);
  }

  private findNear(word: string): Map<string, number> {
    const found = new Map<string, number>();
    const note = (other: string, closeness: number): unknown =>
      found.set(other, Math.max(found.get(other) ?? 0, closeness));
    const [meaning] = canonical([word]);
    for (const [root, closeness] of this.rootsNear(word)) {
      for (const other of this.byRoot.get(root) ?? [])
        note(
          other,
          other === word ? CLOSENESS.same : canonical([other])[0] === meaning ? CLOSENESS.synonym : closeness,
        );
    }
    const isWhole = this.whole.has(word);
    for (const other of /\d/.test(word) ? [] : (this.byInitial.get(word[0]) ?? [])) {
      if (
        (!isWhole && isShortFor(word, other)) ||
        (!EVERYDAY.has(other) && other.length > 3 && isShortFor(other, word))
      )
        note(other, CLOSENESS.short);
      else if (word.length > 5 && !(isWhole && EVERYDAY.has(other)) && distance(word, other) === 1)
        note(other, CLOSENESS.typo);
      else if (areKin(word, other)) note(other, CLOSENESS.kin);
    }
    for (let start = 2; start < Math.min(word.length - 3, LONGEST_COMPOUND); start += 1) {
      const ending = word.slice(start);
      if (!isWhole && !TURNING_PREFIX.test(word.slice(0, start)) && this.byInitial.get(ending[0])?.includes(ending))
        note(ending, CLOSENESS.ending);
    }
    // `follow` and `followup`: the rest of the compound is the next word, or is left out.
    for (const other of this.byInitial.get(word[0]) ?? [])
      if (word.length > 3 && /^(?:up|out|off|in)$/.test(other.slice(word.length)) && other.startsWith(word))
        note(other, CLOSENESS.stem);
    return found;
  }

  /** `unitprice` as unit and price, if it is made of `known` words. */
  private parted(word: string, known: ReadonlySet<string>, depth = 2): string[] {
    for (let end = word.length > LONGEST_COMPOUND ? 0 : word.length - 2; end > 2 && depth > 0; end -= 1) {
      const [head, tail] = [this.plainWords(word.slice(0, end)), word.slice(end)];
      if (!head.every((part) => known.has(part)) || (tail.length < 3 && !/^(?:id|no|dt|cd)$/.test(tail))) continue;
      const plain = this.plainWords(tail);
      const rest = plain.every((part) => known.has(part)) ? plain : this.parted(tail, known, depth - 1);
      if (rest.length && rest.every((part) => known.has(part))) return [...head, ...rest];
    }
    return [word];
  }
}
