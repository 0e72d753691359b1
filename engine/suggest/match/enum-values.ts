// Matches a column's cells to an enum's values.
import { textLiteral } from '../../formula/tokens';
import { distinct, sum } from '../../model/collections';
import { LIMITS } from '../../model/limits';
import type { Property } from '../../model/ontology';
import { UNKNOWN_WORDS } from '../../model/source';
import { nearest } from '../../model/wording';

const TYPO = 0.25;
/** Nearly any enum may list these, so sharing them says little. */
const COMMONPLACE = /^(?:yes|no|true|false|unknown|other|none|notreported|notapplicable|na|\d{1,2}|.)$/;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

interface Spelled {
  text: string;
  words: string[];
  letters: string;
  /** Signs and numbers, which must agree: A+ is not A-, and 1.5 is not 15. */
  marks: string;
}

function spelled(text: string): Spelled {
  const words = wordsOf(text);
  return {
    text,
    words,
    letters: words.join(''),
    marks: text.match(/[+#<>≤≥]|-(?!\s*[\p{L}\p{N}])|^-|\d+/gu)?.join() ?? '',
  };
}

const hasShortWordsOf = (one: Spelled, other: Spelled): boolean =>
  other.words.every((word) => word.length > 3 || one.words.includes(word));

/** In order of trust. */
const WAYS_TO_MEAN: ((cell: Spelled, value: Spelled) => boolean)[] = [
  (cell, value) => value.letters === cell.letters,
  (cell, value) =>
    !cell.marks &&
    value.words.length === cell.letters.length &&
    value.words.every(([initial], index) => initial === cell.letters[index]),
  (cell, value) =>
    !cell.marks &&
    cell.letters.length > 2 &&
    value.letters.startsWith(cell.letters) &&
    !/^[ivx]+$/.test(cell.words.at(-1) ?? ''),
  // A prefix may turn the meaning round, as in "inactive", and another short word is another grade.
  (cell, value) =>
    !cell.marks &&
    value.letters[0] === cell.letters[0] &&
    hasShortWordsOf(cell, value) &&
    hasShortWordsOf(value, cell) &&
    nearest(cell.letters, [value.letters], TYPO) !== undefined,
];

/** Gives a function that finds the one value that a cell can only be short for, or a slip of. */
export function valueFinder(values: readonly string[]): (cell: string) => string | undefined {
  const byStart = Map.groupBy(values.map(spelled), ({ letters, marks }) => letters[0] + marks);
  return (text) => {
    const cell = spelled(text);
    const alike = (cell.letters && byStart.get(cell.letters[0] + cell.marks)) || [];
    const found = WAYS_TO_MEAN.map((means) => alike.filter((value) => means(cell, value))).find(({ length }) => length);
    return found?.length === 1 ? found[0]?.text : undefined;
  };
}

const spellingsOf = ({ values = [], synonyms = {} }: Property): string[] => [
  ...values,
  ...Object.values(synonyms).flat(),
];

export interface ValueMatch {
  cell: string;
  /** Null where no value is safely the one. */
  value: string | null;
}

/** For each cell that a load would not read as it is. */
export function matchValues(cells: readonly string[], property: Property): ValueMatch[] {
  const readable = new Set([...UNKNOWN_WORDS, ...spellingsOf(property)].map((spelling) => spelling.toLowerCase()));
  const valueMeantBy = valueFinder(property.values ?? []);
  return cells
    .filter((cell) => readable.size < readable.add(cell.toLowerCase()).size)
    .map((cell) => ({ cell, value: valueMeantBy(cell) ?? null }));
}

/** Reads the matched cells as their values, and the rest as they are. */
export function formulaForValues(column: string, matches: readonly ValueMatch[]): string | undefined {
  const cell = `column(${textLiteral(column)})`;
  const cases = [...Map.groupBy(matches, ({ value }) => value)].flatMap(([value, group]) => {
    const cells = group.map((match) => textLiteral(match.cell.toLowerCase())).join(', ');
    return value === null ? [] : `if (isOneOf(lower(${cell}), ${cells})) ${textLiteral(value)} else`;
  });
  const formula = [...cases, cell].join('\n');
  return cases.length && formula.length <= LIMITS.formulaLength ? formula : undefined;
}

export interface EnumFit {
  /** How much of the column the enum lists, whole or in part. */
  share: number;
  /** How far that points to this enum rather than any. */
  strength: number;
}

/** Finds the enums that list a column's cells. */
export class EnumIndex {
  private readonly byLetters = new Map<string, Set<Property>>();
  private readonly byWord = new Map<string, Set<Property>>();

  constructor(properties: readonly Property[]) {
    const note = (index: Map<string, Set<Property>>, key: string, property: Property): unknown =>
      index.get(key)?.add(property) ?? index.set(key, new Set([property]));
    for (const property of properties) {
      for (const words of spellingsOf(property).map(wordsOf)) {
        note(this.byLetters, words.join(''), property);
        for (const word of words) note(this.byWord, word, property);
      }
    }
  }

  fitsOf(cells: readonly string[]): Map<Property, EnumFit> {
    const totals = new Map<Property, { found: number; telling: number }>();
    for (const words of this.byLetters.size ? cells.map(wordsOf) : []) {
      const isCommonplace = COMMONPLACE.test(words.join(''));
      const found = this.listing(words);
      const rivals = [...found.values()].filter((share) => share > 0.5).length;
      const telling = isCommonplace ? 0.1 : 1 / (1 + 0.25 * Math.log(rivals || 1));
      for (const [property, share] of found) {
        const total = totals.get(property) ?? { found: 0, telling: 0 };
        totals.set(property, { found: total.found + share, telling: total.telling + share * telling });
      }
    }
    return new Map(
      [...totals].map(([property, { found, telling }]) => {
        const share = found / cells.length;
        return [property, { share, strength: share * (1 - Math.exp(-telling)) }];
      }),
    );
  }

  /** How much of one cell each enum has: all of it, or some of its rarer words. */
  private listing(words: readonly string[]): Map<Property, number> {
    const found = new Map<Property, number>();
    const sought = distinct(words.filter((word) => !/^\d+$/.test(word))).map((word) => {
      // A code may have a letter before it that the enum leaves out, as in vB12.
      const holders = this.byWord.get(word) ?? (/\d/.test(word) ? this.byWord.get(word.slice(1)) : undefined);
      return { holders: holders ?? [], weight: 1 / (1 + Math.log(holders?.size ?? 1)) };
    });
    const total = sum(sought.map(({ weight }) => weight));
    for (const { holders, weight } of sought)
      for (const property of holders) found.set(property, (found.get(property) ?? 0) + (0.7 * weight) / total);
    for (const property of this.byLetters.get(words.join('')) ?? []) found.set(property, 1);
    return found;
  }
}
