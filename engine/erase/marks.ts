// Which rows and cells of a file go, and its tables without them. Every row keeps its number.

import { randomUUID } from 'node:crypto';
import { recount } from '../intake/recount';
import { namesOf } from '../model/ontology';
import type { StagedTable } from '../model/table';
import type { Session } from '../run/session';
import { trimmed } from '../sql/cell';
import { nullOf } from '../sql/dialect';
import { aliased, any, FALSE, join, literal, onlyIf, type Sql, sql } from '../sql/sql';
import { cellAt, stagedRows } from '../sql/staged';
import { contentId, table, view } from '../sql/step';
import { unionAll } from '../sql/union';

export interface ErasableFile {
  id: string;
  name: string;
  hash: string;
  hasOriginal: boolean;
  /** The sources that have it. None for an upload that is only attached to a chat, or to nothing. */
  sources: string[];
  staged: StagedTable;
  /** What loads read or have read: the staged table, or those that were prepared from it. */
  read: StagedTable[];
}

export const tablesOf = ({ staged, read }: ErasableFile): StagedTable[] => [
  staged,
  ...read.filter(({ id }) => id !== staged.id),
];

const NO_TEXT = nullOf('text');

/** Marks have `row`, and for a single cell also the `table_id`, the column's `name` and the cell's `text`. */
export const rowMarks = (rows: Sql): Sql =>
  sql`SELECT "row", ${NO_TEXT} AS table_id, ${NO_TEXT} AS name, ${NO_TEXT} AS text FROM ${rows}`;

export const folded = (cell: Sql): Sql => sql`lower(${trimmed(cell)})`;

export const cellMarks = (own: StagedTable, name: string, rows: Sql): Sql =>
  sql`SELECT "row", ${literal(own.id)} AS table_id, ${literal(name)} AS name, ${folded(cellAt(own.columns.findIndex((column) => column.name === name)))} AS text
    FROM ${stagedRows(own)} WHERE "row" IN (SELECT "row" FROM ${rows})`;

export const allMarks = (marks: readonly Sql[]): Sql =>
  table(unionAll([rowMarks(sql`(SELECT 0 AS "row" WHERE FALSE)`), ...marks]));

export interface Marked {
  table: StagedTable;
  /** Its rows, with `is_marked` and `is_whole`. */
  rows: Sql;
  /** For each column, whether its cell goes. */
  goes: Sql[];
}

/** A cell that was marked in another of the file's tables is known by its column or, since preparing may rename that, by its text. */
export function marked(own: StagedTable, marks: Sql, siblings: readonly StagedTable[] = []): Marked {
  const byRow = table(sql`SELECT "row", bool_or(name IS NULL) AS whole, list(name) AS names,
    list(text) FILTER (table_id <> ${literal(own.id)}) AS texts FROM ${marks} GROUP BY "row"`);
  const elsewhere = new Set(siblings.filter(({ id }) => id !== own.id).flatMap(({ columns }) => namesOf(columns)));
  const isGone = (name: string, cell: Sql): Sql =>
    any([
      sql`whole`,
      sql`list_contains(names, ${literal(name)})`,
      own.isPrepared || elsewhere.has(name) ? FALSE : sql`list_contains(texts, ${folded(cell)})`,
    ]);
  return {
    table: own,
    rows: view(
      sql`SELECT *, whole IS NOT NULL AS is_marked, coalesce(whole, FALSE) AS is_whole FROM ${stagedRows(own)} LEFT JOIN ${byRow} USING ("row")`,
    ),
    goes: own.columns.map(
      ({ name }, index) => sql`CASE WHEN is_marked THEN coalesce(${isGone(name, cellAt(index))}, FALSE) ELSE FALSE END`,
    ),
  };
}

export async function writeWithout(session: Session, { table: own, rows, goes }: Marked): Promise<StagedTable> {
  const id = contentId('erased', randomUUID());
  const cells = aliased(
    goes.map((isGone, index) => onlyIf(sql`NOT ${isGone}`, cellAt(index))),
    'c',
  );
  const unlessWhole = (column: Sql): Sql => sql`${onlyIf(sql`NOT is_whole`, column)} AS ${column}`;
  const prepared = own.isPrepared ? [unlessWhole(sql`failure`), sql`is_record AND NOT is_whole AS is_record`] : [];
  await session.writeTable(
    id,
    sql`SELECT ${join([...cells, unlessWhole(sql`overflow`), ...prepared])} FROM ${rows} ORDER BY "row"`,
    { width: goes.length },
  );
  return recount(session, { ...own, id, hasGaps: true });
}
