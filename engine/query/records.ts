// A file's records as they came, as they were prepared, and what validation found.
import type { Page, Window } from '../model/paging';
import type { Locks, RecordFilter, StagedTable } from '../model/table';
import type { Reject, Validation } from '../model/version';
import type { Session } from '../run/session';
import { any, join, type Sql, sql, TRUE } from '../sql/sql';
import { allRows, cellAt, isAmongRows, isLocked, isReceived } from '../sql/staged';
import { given } from '../sql/step';

const MOST_ERRORS = 50;

export interface RecordRow {
  row: number;
  /** As the file has them. */
  source: string[];
  processed: string[];
  /** Why it is no record: the row is malformed, or the transformer failed on it. */
  failure: string | null;
  /** A destination has locked it. */
  isReceived: boolean;
  errors: Omit<Reject, 'file'>[];
}

export interface ProcessedFile extends Locks {
  staged: StagedTable;
  table: StagedTable;
  validation?: Validation;
}

const cellsOf = ({ columns }: StagedTable): Sql =>
  sql`CAST([${join(columns.map((_, index) => sql`coalesce(${cellAt(index)}, '')`))}] AS VARCHAR[])`;

export async function readRecordRows(
  session: Session,
  file: ProcessedFile,
  filter: RecordFilter,
  { offset, limit }: Window,
): Promise<Page<RecordRow>> {
  const { staged, table, validation } = file;
  const rejects = validation && given(validation.tableId);
  const isRejected = sql`(overflow IS NOT NULL OR failure IS NOT NULL)`;
  const isWanted = {
    all: TRUE,
    locked: isLocked(file),
    errors: any([isRejected, ...(rejects ? [sql`"row" IN (SELECT "row" FROM ${rejects})`] : [])]),
  }[filter];
  const listed = sql`FROM ${allRows(table)} WHERE (is_record OR ${isRejected}) AND ${isWanted}`;
  const numbers = (
    await session.rows<{ row: number }>(sql`SELECT "row" ${listed} ORDER BY "row" LIMIT ${limit} OFFSET ${offset}`)
  ).map(({ row }) => row);
  const total = await session.value<number>(sql`SELECT count(*) ${listed}`);
  if (numbers.length === 0) return { rows: [], total };

  // The range lets DuckDB skip the rest of the file.
  const [first, last] = [Math.min(...numbers), Math.max(...numbers)].map((row) => row - table.layout.headerRow - 1) as [
    number,
    number,
  ];
  const onPage = sql`file_row_number BETWEEN ${first} AND ${last} AND ${isAmongRows(numbers)}`;
  const rows = await session.rows<Omit<RecordRow, 'errors'>>(sql`
    SELECT * FROM (SELECT "row", ${cellsOf(staged)} AS source FROM ${allRows(staged)} WHERE ${onPage})
    JOIN (SELECT "row", ${cellsOf(table)} AS processed, ${isReceived(file)} AS "isReceived", CASE WHEN overflow IS NULL THEN failure ELSE 'It is malformed: ' || left(overflow, 200) END AS failure
      FROM ${allRows(table)} WHERE ${onPage}) USING ("row") ORDER BY "row"`);
  const found = rejects
    ? await session.rows<RecordRow['errors'][number]>(sql`
        SELECT mapping, "row", "column", value, code, message FROM ${rejects}
        WHERE ${isAmongRows(numbers)} AND code NOT IN ('malformed_row', 'transform_failed')
        QUALIFY row_number() OVER (PARTITION BY "row" ORDER BY file_row_number) <= ${MOST_ERRORS} ORDER BY file_row_number`)
    : [];
  const errors = Map.groupBy(found, ({ row }) => row);
  return { total, rows: rows.map((row) => ({ ...row, errors: errors.get(row.row) ?? [] })) };
}

export async function countLocked(session: Session, file: ProcessedFile): Promise<number> {
  if (!file.received) return file.lockedRows.length;
  return session.value<number>(sql`SELECT count(*) FROM ${allRows(file.table)} WHERE ${isLocked(file)}`);
}
