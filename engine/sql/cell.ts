// Pieces for reading one cell. These run on DuckDB only, a batch at a time.
import { any, identifier, literal, literals, type Sql, sql } from './sql';

export const SPACES = [' ', '\t', '\u00a0', '\n', '\r'];

export const trimmed = (cell: Sql): Sql => sql`trim(${cell}, ${literal(SPACES.join(''))})`;

/** True for every cell that starts or ends with one of the spaces. Far cheaper than trimming or a pattern. */
export const isPadded = (cell: Sql, spaces: readonly string[]): Sql =>
  any(spaces.flatMap((space) => [sql`prefix(${cell}, ${literal(space)})`, sql`suffix(${cell}, ${literal(space)})`]));

export const trimmedIfPadded = (cell: Sql): Sql =>
  sql`CASE WHEN ${isPadded(cell, SPACES)} THEN ${trimmed(cell)} ELSE ${cell} END`;

export const matches = (text: Sql, pattern: string): Sql => sql`regexp_full_match(${text}, ${literal(pattern)})`;

export const replaced = (text: Sql, pattern: string, replacement: string): Sql =>
  sql`regexp_replace(${text}, ${literal(pattern)}, ${literal(replacement)}, 'g')`;

/** East Asian keyboards give full-width digits, and typeset text has a minus sign of its own. */
export const withPlainDigits = (text: Sql): Sql =>
  sql`CASE WHEN strlen(${text}) = length(${text}) THEN ${text} ELSE translate(${text}, '０１２３４５６７８９．，／：－−', '0123456789.,/:--') END`;

export const isOneOf = (text: Sql, words: readonly string[]): Sql =>
  words.length ? sql`(${text} IN (${literals(words)}))` : any([]);

const CHEAP = /^(?:"\w+"|coalesce\("\w+", ''\))$/;

/** Names a value, so that it is computed once however often `body` uses it. */
export function letting(name: string, value: Sql, body: (bound: Sql) => Sql): Sql {
  if (CHEAP.test(value.text)) return body(value);
  return sql`list_transform([${value}], lambda ${identifier(name)}: ${body(identifier(name))})[1]`;
}

/** What `normaliseName` gives. */
export const normalised = (text: Sql): Sql =>
  sql`trim(${replaced(sql`lower(nfc_normalize(${text}))`, String.raw`[^\pL\pM\pN]`, '_')}, '_')`;
