// How well a header says what a property's name and description say.
import { distinct, sum } from '../../model/collections';
import { PLACEHOLDERS, SLIGHT, VAGUE } from '../vocabulary';
import { areOpposed, type Lexicon, weightOf } from './lexicon';

/** What a word counts for when only the cells, or the other words' initials, vouch for it. */
const IMPLIED = 0.7;
const INITIALS = 0.85;

export interface Term {
  word: string;
  weight: number;
  /** The ontology's words that it may stand for. */
  near: Map<string, number>;
}

export interface Header {
  terms: Term[];
  /** The terms' words, apart and as one. */
  said: string[];
  joined: string;
  /** Of all its terms. */
  weight: number;
  /** The word that says what the cells are: `date` in both `Birth Date` and `Date of Birth`. */
  head?: Term;
  /** The ontology's words that the cells suggest. */
  implied: Map<string, number>;
}

export function readHeader(text: string, cellWords: readonly string[], lexicon: Lexicon): Header {
  const termsIn = (part: string, share: number): Term[] =>
    distinct(lexicon.headerWords(part)).map((word) => ({
      word,
      weight: share * (/^\d+$/.test(word) || word.length === 1 ? 0.4 : weightOf(word)),
      near: lexicon.wordsNear(word),
    }));
  // Brackets hold units and remarks, and a path's last part is the field's own name.
  const [, path = '', name = '', remark = ''] = /^([^([]{2,}[/>](?=\S{2}))?([^([]*)(.*)$/s.exec(text) ?? [];
  const main = termsIn(name, 1);
  const isPlaceholder = main.every(({ word }) => PLACEHOLDERS.has(word) || /^\d+$/.test(word));
  const terms = [...termsIn(path, 0.5), ...(isPlaceholder ? [] : main), ...termsIn(remark, main.length ? 0.25 : 1)];
  const [phrase = ''] = name.split(/[\s_](?:of|in|at|for|per|by)[\s_]/i);
  const headWord = lexicon.headerWords(phrase).findLast((word) => !SLIGHT.has(word) && /\p{L}{3}|^id$/u.test(word));
  const implied = new Map<string, number>();
  for (const [word, closeness] of cellWords.flatMap((cellWord) => [...lexicon.wordsNear(cellWord)]))
    implied.set(word, Math.max(implied.get(word) ?? 0, closeness));
  const said = terms.map(({ word }) => word);
  return {
    terms,
    said,
    joined: said.join(''),
    weight: sum(terms.map(({ weight }) => weight)) || 1,
    head: terms.find(({ word }) => word === headWord),
    implied,
  };
}

const closest = ({ near }: Term, words: readonly string[]): number =>
  words.reduce((best, word) => Math.max(best, near.get(word) ?? 0), 0);

/** How much of the header is the name of `words`' owner, as `Customer` or `Client` is for Customer. */
export const shareNaming = ({ terms, weight }: Header, words: readonly string[]): number =>
  sum(terms.map((term) => term.weight * closest(term, words))) / weight;

/** Where one side has a word that is the initials of a run of the other's: the word, and that run. */
function initialism(shorts: readonly string[], words: readonly string[]): string[] {
  for (const short of shorts) {
    for (let start = 0; short.length > 2 && start + short.length <= words.length; start += 1) {
      const run = words.slice(start, start + short.length);
      if (run.every((word, index) => word[0] === short[index])) return [short, ...run];
    }
  }
  return [];
}

export interface NameFit {
  score: number;
  /** The header's words that neither the name nor its owner's has. */
  unexplained: Term[];
  isOpposed: boolean;
}

/** `owner` are words that only repeat whose property it is, and so may be on either side or on neither. */
export function fitName(
  { terms, said, joined, head, implied }: Header,
  name: readonly string[],
  owner: readonly string[],
  rarity: (word: string) => number,
): NameFit {
  if (name[0] && joined.startsWith(name[0]) && joined === name.join(''))
    return { score: 0.98, unexplained: [], isOpposed: false };
  const spelled = [...initialism(said, name), ...initialism(name, said)];
  const byInitials = (word: string): number => (spelled.includes(word) ? INITIALS : 0);

  const hasOwnWord = name.some((word) => !owner.includes(word));
  let [covered, asked] = [0, 0];
  const unexplained: Term[] = [];
  for (const term of terms) {
    const inName = Math.max(closest(term, name), byInitials(term.word));
    const inOwner = owner.includes(term.word) ? 1 : closest(term, owner);
    const weight =
      inOwner && (inName < inOwner || (hasOwnWord && inName === inOwner))
        ? term.weight * (1.05 - inOwner)
        : term.weight;
    [covered, asked] = [covered + weight * inName, asked + weight];
    if (!inName && !inOwner) unexplained.push(term);
  }

  let [heard, offered, isSpoken] = [0, 0, false];
  const unheard: string[] = [];
  for (const word of name) {
    const spoken = terms.reduce((best, { near }) => Math.max(best, near.get(word) ?? 0), byInitials(word));
    const weight = weightOf(word) * rarity(word) * (owner.includes(word) && hasOwnWord ? 0.1 : 1);
    const found = Math.max(spoken, IMPLIED * (implied.get(word) ?? 0));
    [heard, offered] = [heard + weight * found, offered + weight];
    isSpoken ||= spoken > 0 && !owner.includes(word) && !VAGUE.has(word) && !SLIGHT.has(word);
    if (!spoken && !owner.includes(word)) unheard.push(word);
  }

  const isOpposed = said.some(
    (word) => !name.includes(word) && name.some((other) => !said.includes(other) && areOpposed(word, other)),
  );
  const isTelling = (word: string): boolean => weightOf(word) === 1;
  const addsWord = unexplained.some(({ word, weight }) => isTelling(word) && weight > 0.5);
  const doubts = [
    // `Pay Grade` is a grade, and `Order Date` is no order.
    head && unexplained.includes(head) && !implied.has(head.word) ? 0.75 : 1,
    // Each has a word of its own, as `Shipping City` and `Home City` have.
    addsWord && unheard.some(isTelling) ? 0.88 : 1,
    addsWord && !isSpoken ? 0.8 : 1,
  ];
  const score = Math.sqrt((covered / (asked || 1)) * (heard / (offered || 1))) * 0.97;
  return { score: doubts.reduce((left, doubt) => left * doubt, score), unexplained, isOpposed };
}
