import type { Window } from '../model/paging';
import type { StagedTable } from '../model/table';
import type { Session } from '../run/session';
import { join, NOTHING, sql } from '../sql/sql';
import { cellAt, stagedRecords } from '../sql/staged';

export interface TableRow {
  row: number;
  /** As written, untrimmed. */
  cells: string[];
}

/** The records among a window of the rows under the header, or all of them. */
export function readRows(session: Session, table: StagedTable, window?: Window): Promise<TableRow[]> {
  const cells = table.columns.map((_, index) => sql`coalesce(${cellAt(index)}, '')`);
  const range = window
    ? sql`WHERE file_row_number >= ${window.offset} AND file_row_number < ${window.offset + window.limit}`
    : NOTHING;
  return session.rows<TableRow>(sql`SELECT "row", [${join(cells)}] AS cells FROM ${stagedRecords(table)} ${range}`);
}
