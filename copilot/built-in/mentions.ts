// Finds the workspace's own names in a sentence, in any spelling and with a typo or so.
import { distance } from 'fastest-levenshtein';
import { meaningOf } from '../../engine/suggest/words';

export interface Term {
  kind: 'mapping' | 'column' | 'node' | 'entity' | 'relationship' | 'property';
  name: string;
  /** For a property. */
  owner?: string;
  /** Another way to write it, such as a column's header. */
  alias?: string;
}

/** One stretch of words, with everything that it could name. */
export interface Mention {
  terms: Term[];
  before: string[];
  after: string[];
}

const LONGEST_NAME = 8;
const SHORTEST_WITH_TYPO = 6;

const sortedLetters = (text: string): string => [...text].sort().join('');

/** One letter more, less or other, or two letters swapped. Numbers that differ are never a typo. */
function isTypoOf(typed: string, name: string): boolean {
  if (
    name.length < SHORTEST_WITH_TYPO ||
    typed[0] !== name[0] ||
    Math.abs(typed.length - name.length) > 1 ||
    /\d/.test(typed + name)
  )
    return false;
  const edits = distance(typed, name);
  return edits === 1 || (edits === 2 && sortedLetters(typed) === sortedLetters(name));
}

/** Gives a function that lists a text's mentions in order. The longest name wins where several overlap. */
export function mentionFinder(terms: readonly Term[]): (text: string) => Mention[] {
  const spellings = terms.flatMap((term) =>
    [...new Set([term.name, term.alias ?? term.name].map((name) => meaningOf(name).join('')))].map((key) => ({
      key,
      term,
    })),
  );
  const index = Map.groupBy(spellings, ({ key }) => key);
  const keys = [...index.keys()];
  const termsFor = (words: string[]): Term[] => {
    const typed = words.join('');
    const key =
      index.has(typed) || (words.at(-1)?.length ?? 0) < 3 ? typed : keys.find((known) => isTypoOf(typed, known));
    return index.get(key ?? '')?.map(({ term }) => term) ?? [];
  };
  return (text) => {
    const words = meaningOf(text.replace(/'(?:s|d|m|ve|re|ll)\b/g, ''));
    const mentions: Mention[] = [];
    for (let start = 0; start < words.length; start += 1) {
      for (let end = Math.min(start + LONGEST_NAME, words.length); end > start; end -= 1) {
        const found = termsFor(words.slice(start, end));
        if (found.length === 0) continue;
        mentions.push({ terms: found, before: words.slice(0, start), after: words.slice(end) });
        start = end - 1;
        break;
      }
    }
    return mentions;
  };
}

export const termOf = (mention: Mention | undefined, ...kinds: Term['kind'][]): Term | undefined =>
  mention?.terms.find(({ kind }) => kinds.includes(kind));

/** The property that a mention names. Of several with that name, the one whose owner is mentioned nearest. */
export function propertyOf(mention: Mention, among: readonly Mention[]): { name: string; owner?: string } | undefined {
  const candidates = mention.terms.filter(({ kind }) => kind === 'property');
  const gap = (other: Mention): number => Math.abs(among.indexOf(other) - among.indexOf(mention) + 0.5);
  const owners = among
    .toSorted((a, b) => gap(a) - gap(b))
    .flatMap((other) => termOf(other, 'entity', 'relationship')?.name ?? []);
  const owned = owners.map((name) => candidates.find(({ owner }) => owner === name)).find(Boolean);
  return owned ?? (candidates.length > 1 ? { name: candidates[0]?.name ?? '' } : candidates[0]);
}
