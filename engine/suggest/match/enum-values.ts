// Matches a column's cells to an enum's values.
import { textLiteral } from '../../formula/tokens';
import { distinct, groupBy, sum } from '../../model/collections';
import { LIMITS } from '../../model/limits';
import type { Property } from '../../model/ontology';
import { UNKNOWN_WORDS } from '../../model/source';
import { nearest } from '../../model/wording';

const TYPO = 0.25;
/** Nearly any enum may list these, so sharing them says little. */
const COMMONPLACE = /^(?:yes|no|true|false|unknown|other|none|notreported|notapplicable|na|\d{1,2}|.)$/;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The one value that a spelling can only be short for, or a slip of. */
export function valueMeantBy(spelling: string, values: readonly string[]): string | undefined {
  const letters = wordsOf(spelling).join('');
  // A sign tells A+ from A-, and C# from C.
  const signsOf = (text: string): string => text.match(/[+#<>≤≥]|-(?!\s*[\p{L}\p{N}])|^-/gu)?.join('') ?? '';
  const alike = values.filter((value) => signsOf(value) === signsOf(spelling));
  const digitsOf = (words: string[]): string => words.join(' ').match(/\d+/g)?.join() ?? '';
  const tests = [
    (words: string[]): boolean => words.join('') === letters && digitsOf(words) === digitsOf(wordsOf(spelling)),
    (words: string[]): boolean => !/\d/.test(letters) && words.map(([initial]) => initial).join('') === letters,
    (words: string[]): boolean => letters.length > 2 && !/\d/.test(letters) && words.join('').startsWith(letters),
    // A prefix may turn the meaning round, as in "inactive", and another digit or numeral is another grade.
    (words: string[]): boolean =>
      words[0]?.[0] === letters[0] &&
      !/\d/.test(letters) &&
      !digitsOf(words) &&
      words.every((word) => word.length > 3 || wordsOf(spelling).includes(word)) &&
      wordsOf(spelling).every((word) => word.length > 3 || words.includes(word)) &&
      nearest(letters, [words.join('')], TYPO) !== undefined,
  ];
  const found = tests
    .map((test) => alike.filter((value) => letters && test(wordsOf(value))))
    .find(({ length }) => length);
  return found?.length === 1 ? found[0] : undefined;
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
  return cells
    .filter((cell) => readable.size < readable.add(cell.toLowerCase()).size)
    .map((cell) => ({ cell, value: valueMeantBy(cell, property.values ?? []) ?? null }));
}

/** Reads the matched cells as their values, and the rest as they are. */
export function formulaForValues(column: string, matches: readonly ValueMatch[]): string | undefined {
  const cell = `column(${textLiteral(column)})`;
  const cases = [...groupBy(matches, ({ value }) => value)].flatMap(([value, group]) => {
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
