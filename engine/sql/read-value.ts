import type { Property, PropertyType } from '../model/ontology';
import type { SourceSettings } from '../model/source';
import { UNKNOWN_WORDS } from '../model/source';
import type { StagedColumn } from '../model/table';
import { isOneOf, letting, matches, trimmed } from './cell';
import { type DecimalMark, readNumber } from './read-number';
import { type DateOrder, readDate, readDateTime } from './read-time';
import { all, FALSE, join, literal, literals, not, type Sql, sql } from './sql';

/** How one column of one file spells its values. */
export interface Conventions {
  dateOrder: DateOrder;
  decimal: DecimalMark;
  listSeparator: string;
  timeZone: string;
}

const TRUE_WORDS = ['true', 'yes', 'y', 't', '1'];
const FALSE_WORDS = ['false', 'no', 'n', 'f', '0'];

export const readBoolean = (text: Sql): Sql =>
  sql`CASE WHEN ${isOneOf(sql`lower(${text})`, TRUE_WORDS)} THEN TRUE WHEN ${isOneOf(sql`lower(${text})`, FALSE_WORDS)} THEN FALSE END`;

function lookUp(text: Sql, entries: readonly [spelling: string, value: string][]): Sql {
  const [spellings, values] = [entries.map(([spelling]) => spelling), entries.map(([, value]) => value)];
  return sql`CAST([${literals(values)}] AS VARCHAR[])[list_position(CAST([${literals(spellings)}] AS VARCHAR[]), ${text})]`;
}

function readEnum(text: Sql, { values = [], synonyms = {} }: Property): Sql {
  const spellings: [string, string][] = [
    ...values.map((value): [string, string] => [value, value]),
    ...Object.entries(synonyms).flatMap(([value, words]) => words.map((word): [string, string] => [word, value])),
  ];
  // `mw` is neither `mW` nor `MW`: a spelling that fits two values once its case is ignored fits none.
  const folded = [...Map.groupBy(spellings, ([spelling]) => spelling.toLowerCase())].flatMap(([word, group]) => {
    const [value, ...others] = new Set(group.map(([, meant]) => meant));
    return value === undefined || others.length ? [] : [[word, value] as [string, string]];
  });
  return sql`coalesce(${lookUp(text, spellings)}, ${lookUp(sql`lower(${text})`, folded)})`;
}

export const isJsonArray = (text: Sql): Sql => all([matches(text, String.raw`(?s)\[.*\]`), sql`json_valid(${text})`]);

function readList(text: Sql, separator: string): Sql {
  const items = sql`CASE WHEN ${isJsonArray(text)} THEN json_extract_string(${text}, '$[*]')
    ELSE string_split(${text}, ${literal(separator)}) END`;
  return sql`list_filter(list_transform(${items}, lambda item: ${trimmed(sql`item`)}), lambda item: item <> '')`;
}

/** A trimmed cell as a value of the property's type; NULL when it is unknown or cannot be read. */
export function readValue(text: Sql, property: Property, conventions: Conventions): Sql {
  switch (property.type) {
    case 'text':
      return text;
    case 'number':
      return readNumber(text, conventions.decimal);
    case 'date':
      return readDate(text, conventions.dateOrder);
    case 'datetime':
      return readDateTime(text, conventions.dateOrder, conventions.timeZone);
    case 'boolean':
      return readBoolean(text);
    case 'enum':
      return readEnum(text, property);
    case 'list':
      return readList(text, conventions.listSeparator);
  }
}

/** `N/A` and its like, which mean unknown in any column that is not text. */
export const isUnknownWord = (text: Sql): Sql => isOneOf(sql`lower(${text})`, UNKNOWN_WORDS);

export const takesAnyText = (type: PropertyType): boolean => type === 'text' || type === 'list';

export const isUnreadable = (text: Sql, value: Sql, { type }: Property): Sql =>
  takesAnyText(type) ? FALSE : all([sql`${value} IS NULL`, sql`${text} IS NOT NULL`, not(isUnknownWord(text))]);

/** Text and lists take any cell, so in a column with a spreadsheet's errors they must be kept from those. */
export const wouldTakeErrors = ({ hasErrors }: StagedColumn, { type }: Property): boolean =>
  hasErrors === true && takesAnyText(type);

export const DEFAULT_CONVENTIONS: Conventions = { dateOrder: 'dmy', decimal: '.', listSeparator: ';', timeZone: 'UTC' };

/** For text with no column to learn from: by the source's settings, else with a decimal point and only dates that have one reading. */
export function readLoneValue(text: Sql, property: Property, settings: SourceSettings): Sql {
  const { dateOrder, decimal = '.', timeZone = 'UTC' } = settings;
  const read = (more?: Partial<Conventions>): Sql =>
    readValue(text, property, { ...DEFAULT_CONVENTIONS, decimal, timeZone, ...more });
  if (property.type === 'list') {
    const separators = [';', '|'].map(
      (listSeparator) => sql`WHEN contains(${text}, ${literal(listSeparator)}) THEN ${read({ listSeparator })}`,
    );
    return sql`CASE ${join(separators, sql` `)} ELSE ${read({ listSeparator: ',' })} END`;
  }
  if (dateOrder || !property.type.startsWith('date')) return read(dateOrder && { dateOrder });
  const readings = sql`list_distinct([${read({ dateOrder: 'dmy' })}, ${read({ dateOrder: 'mdy' })}])`;
  return letting('readings', readings, (found) => sql`CASE WHEN length(${found}) = 1 THEN ${found}[1] END`);
}
