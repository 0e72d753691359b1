// Queries that learn how a file spells its values, before any is read.
import type { PropertyType } from '../model/ontology';
import { isPlainNumber, readNumber } from '../sql/read-number';
import { isPlainDate, readDate } from '../sql/read-time';
import { isJsonArray, readBoolean } from '../sql/read-value';
import { FALSE, join, known, literal, type Sql, sql } from '../sql/sql';
import { stored, type Table, table } from '../sql/step';
import type { Feed } from './feeds';
import type { ColumnField } from './fields';
import { fieldText, selectedRows } from './select';

export type Family = 'number' | 'date' | 'boolean' | 'list';

export interface Surveyed extends Pick<ColumnField, 'column' | 'attribute'> {
  family: Family;
}

export const LIST_SEPARATORS = [';', '|', ','] as const;

export function familyOf(type: PropertyType): Family | undefined {
  if (type === 'text' || type === 'enum') return undefined;
  return type === 'datetime' ? 'date' : type;
}

export function surveyedColumns(fields: readonly ColumnField[]): Surveyed[] {
  const found = new Map<string, Surveyed>();
  for (const { column, property, attribute } of fields) {
    const family = familyOf(property.type);
    if (family) found.set(`${family} ${attribute} ${column.name}`, { column, family, attribute });
  }
  return [...found.values()];
}

export interface Glance {
  /** Every cell is in the one spelling that a cast reads. */
  isPlain: boolean;
  /** The first of the marks that the column uses: a decimal point, or a list separator. */
  mark: string | null;
}

function glanceAt(text: Sql, family: Family): Sql {
  const glance = (isPlain: Sql, marks: readonly string[], among = sql`TRUE`): Sql => {
    const used = marks.map(
      (mark) => sql`WHEN bool_or(contains(${text}, ${literal(mark)}) AND ${among}) THEN ${literal(mark)}`,
    );
    const mark = used.length ? sql`CASE ${join(used, sql` `)} END` : sql`CAST(NULL AS VARCHAR)`;
    return sql`{'isPlain': coalesce(bool_and(${text} IS NULL OR ${isPlain}), TRUE), 'mark': ${mark}}`;
  };
  if (family === 'number') return glance(isPlainNumber(text), ['.']);
  if (family === 'list') return glance(FALSE, LIST_SEPARATORS, sql`NOT ${isJsonArray(text)}`);
  return glance(family === 'date' ? isPlainDate(text) : known(readBoolean(text)), []);
}

/** One cheap pass over all typed columns. Gives one row, whose `glances` follow the columns' order. */
export const glanceQuery = (feed: Feed, columns: readonly Surveyed[]): Table =>
  stored(sql`SELECT [${join(columns.map((column) => glanceAt(fieldText(feed, column), column.family)))}] AS glances
    FROM ${selectedRows(feed)}`);

export interface Proof {
  position: number;
  /** Which reading alone fits: day first or decimal point is `first`. `either` cells fit both, and differ. */
  reading: 'first' | 'second' | 'either';
  examples: string[];
}

/** Reads each distinct cell both ways. `position` indexes `columns`, which are all of one family. */
export function proofQuery(feed: Feed, columns: readonly Surveyed[], family: 'number' | 'date'): Table {
  const cell = sql`cell`;
  const [first, second] =
    family === 'date' ? [readDate(cell, 'dmy'), readDate(cell, 'mdy')] : [readNumber(cell, '.'), readNumber(cell, ',')];
  // Only these cells can differ between the readings.
  const couldDiffer = family === 'date' ? String.raw`^\pN\pN?[-/／－−]` : '[.,．，]';

  // How a number can be read hangs on its shape alone, so one cell of each shape is enough.
  const shape = family === 'date' ? cell : sql`translate(cell, '23456789', '11111111')`;
  const cells = table(sql`SELECT position, min(cell) AS cell FROM (
      SELECT unnest(range(${columns.length})) AS position, unnest([${join(columns.map((column) => fieldText(feed, column)))}]) AS cell
      FROM ${selectedRows(feed)})
    WHERE regexp_matches(cell, ${literal(couldDiffer)}) GROUP BY position, ${shape}`);
  const readings = table(sql`SELECT position, cell, ${first} AS first, ${second} AS second FROM ${cells}`);
  return stored(sql`SELECT position, CASE WHEN second IS NULL THEN 'first' WHEN first IS NULL THEN 'second' ELSE 'either' END AS reading,
      min(cell, 3) AS examples
    FROM ${readings} WHERE first IS DISTINCT FROM second GROUP BY position, reading`);
}
