// Values as people and programs read them: in exports, and in the console.
import { hashOf } from './dialect';
import type { GraphColumn } from './graph-tables';
import { any, duckDbOnly, identifier, join, literal, type Sql, sql, TRUE } from './sql';

/** `2024-03-01T00:00:00Z`, with a fraction of a second only where there is one. */
export const isoTime = (time: Sql): Sql => sql`(replace(CAST(${time} AS VARCHAR), ' ', 'T') || 'Z')`;

export const writtenValue = ({ sql: value, property }: GraphColumn): Sql =>
  property.type === 'datetime' ? isoTime(value) : value;

export const jsonObject = (fields: readonly [name: string, value: Sql][]): Sql =>
  sql`json_object(${join(fields.flatMap(([name, value]) => [literal(name), value]))})`;

export const jsonKey = (columns: readonly GraphColumn[]): Sql => sql`json_array(${join(columns.map(writtenValue))})`;

export const jsonProperties = (columns: readonly GraphColumn[]): Sql =>
  jsonObject(columns.map((column) => [column.property.name, writtenValue(column)]));

// A spreadsheet runs a cell that starts like a formula; an apostrophe in front keeps it text.
const FORMULA_START = /^([=+@\t\r-])/;

export const spreadsheetSafe = (text: Sql): Sql =>
  sql`regexp_replace(${text}, ${literal(FORMULA_START.source)}, ${literal(String.raw`'\1`)})`;

export const csvHeader = (name: string): Sql => identifier(name.replace(FORMULA_START, "'$1"));

/** As the console shows it: `12` rather than `12.0`, and a list's items with commas between. */
export function asText(value: Sql, type: string): Sql {
  const text = sql`CAST(${value} AS VARCHAR)`;
  if (type === 'text' || type === 'enum') return text;
  if (type === 'list') return duckDbOnly(sql`array_to_string(${value}, ', ')`);
  if (type === 'datetime') return duckDbOnly(isoTime(value));
  return duckDbOnly(type === 'number' ? sql`regexp_replace(${text}, '\\.0$', '')` : text);
}

export const displayText = (column: GraphColumn): Sql => asText(column.sql, column.property.type);

/** Stands for a character that a format cannot hold. */
export const UNWRITABLE = literal('\uFFFD');

export const replacedInTurn = (text: Sql, pairs: readonly [from: string, to: string][]): Sql =>
  pairs.reduce((done, [from, to]) => sql`replace(${done}, ${literal(from)}, ${literal(to)})`, text);

/** The same for a column. Few cells hold any of them, and looking costs less than copying. */
export const escaped = (column: Sql, pairs: readonly [from: string, to: string][]): Sql =>
  sql`CASE WHEN ${any(pairs.map(([from]) => sql`contains(${column}, ${literal(from)})`))} THEN ${replacedInTurn(column, pairs)} ELSE ${column} END`;

/** For text that goes between double quotes. */
export const QUOTE_ESCAPES: [string, string][] = [
  ['\\', '\\\\'],
  ['"', '\\"'],
];

/** Differs when any value does. A list is hashed as JSON, or an empty one would pass for none. */
export const fingerprintOf = (columns: readonly GraphColumn[]): Sql =>
  hashOf([
    TRUE,
    ...columns.map(({ sql: value, property }) => (property.type === 'list' ? sql`to_json(${value})` : value)),
  ]);
