import type { StagedTable } from '../model/table';
import type { Session } from '../run/session';
import { sql } from '../sql/sql';
import { allRows } from '../sql/staged';

/** The table with the counts of what it holds now. */
export async function recount(session: Session, table: StagedTable): Promise<StagedTable> {
  const counts = await session.row<Pick<StagedTable, 'rowCount' | 'rejectedRows'>>(
    sql`SELECT count(*) FILTER (is_record) AS "rowCount", count(overflow) + count(failure) AS "rejectedRows" FROM ${allRows(table)}`,
  );
  return { ...table, ...counts };
}
