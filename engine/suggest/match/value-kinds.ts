// What a column's cells are, whatever its header says.

export interface ValueKind {
  /** Completes "The cells are …". */
  said: string;
  /** What a property for such cells is called. */
  words: string[];
  /** How far the cells alone point to such a property. */
  strength: number;
  /** Such cells fit only a property of their kind, and the other way round. */
  isExclusive?: boolean;
  fits(value: string): boolean;
}

const MOSTLY = 0.7;

const pattern = (test: RegExp): ValueKind['fits'] => test.test.bind(test);

function oneOf(list: () => Iterable<string>): ValueKind['fits'] {
  let known: Set<string> | undefined;
  return (value) => {
    known ??= new Set([...list()].map((item) => item.toLowerCase()));
    return known.has(value.toLowerCase());
  };
}

function namesOf(type: 'region' | 'language'): string[] {
  const names = new Intl.DisplayNames('en', { type, fallback: 'none' });
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  return letters.flatMap((first) => letters.flatMap((second) => names.of(first + second) ?? []));
}

const kind = (
  said: string,
  words: string,
  strength: number,
  fits: ValueKind['fits'],
  isExclusive?: true,
): ValueKind => ({
  said,
  words: words.split(' '),
  strength,
  fits,
  isExclusive,
});

export const YEARS = kind('years', 'year date', 0.3, pattern(/^(?:1[5-9]|20)\d\d$/));
export const DATES = kind('dates', 'date year time', 0.3, () => false);
export const CODES = kind('codes', 'id code number', 0.15, pattern(/^(?=.*\d)(?=.*[\p{L}_./-])\S{3,40}$/u));

/** The first that fits wins. */
const VALUE_KINDS = [
  kind('email addresses', 'email', 0.7, pattern(/^[^@\s]+@[^@\s.]+\.[^@\s]+$/), true),
  kind('addresses of images', 'image url link', 0.55, pattern(/^\S+\.(?:jpe?g|png|gif|webp|svg)(?:\?\S*)?$/i), true),
  kind('web addresses', 'url link website homepage', 0.55, pattern(/^(?:https?:\/\/|www\.)\S/i), true),
  kind('phone numbers', 'phone fax', 0.55, pattern(/^(?:\+\d|\(\d{2,4}\)|\d{3}-\d{3}-)[\d ().-]{4,18}$/)),
  YEARS,
  kind('percentages', 'percent rate', 0.25, pattern(/^[-+]?[\d.,]+ ?%$/)),
  kind('amounts of money', 'price cost amount salary', 0.25, pattern(/^-?\p{Sc} ?[\d.,]+$|^-?[\d., ]+\p{Sc}$/u)),
  kind('durations', 'duration', 0.55, pattern(/^[\d.,]+ ?(?:sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?)\b/i)),
  kind('sizes', 'size dimension', 0.5, pattern(/\d[^\d]{0,6}\s[x×]\s\d/)),
  kind('yes or no', 'flag indicator present', 0.1, pattern(/^(?:y|n|yes|no|true|false|present|absent|not \p{L}+)$/iu)),
  kind('genders', 'gender', 0.6, pattern(/^(?:m|f|male|female|man|woman)$/i)),
  kind(
    'countries',
    'country',
    0.6,
    oneOf(() => [...namesOf('region'), 'USA', 'UK', 'United States of America']),
  ),
  kind(
    'languages',
    'language',
    0.4,
    oneOf(() => namesOf('language')),
  ),
  kind(
    'currencies',
    'currency code',
    0.6,
    oneOf(() => Intl.supportedValuesOf('currency')),
  ),
  kind('prose', 'description note comment', 0.4, (value) => value.length > 70 && value.split(' ').length > 10),
  kind('numbers', 'number', 0, pattern(/^[-+]?[\d, ]*\.?\d+$/)),
  CODES,
];

/** A property whose name ends in one of these takes only cells of a kind that has the word. */
export const DEMANDING_WORDS = new Set(['email', 'url', 'website', 'homepage']);

export const isList = (value: string): boolean => /^\[|\S ?[;|] ?\S/.test(value);

export const shareOf = (values: readonly string[], fits: (value: string) => boolean): number =>
  values.length && values.filter(fits).length / values.length;

export const kindOfValues = (values: readonly string[]): ValueKind | undefined =>
  VALUE_KINDS.find(({ fits }) => shareOf(values, fits) >= MOSTLY);
