import type { RejectCode } from '../model/version';
import { any, duckDbOnly, FALSE, join, literal, onlyIf, type Sql, sql } from '../sql/sql';

/** One reason for which a row may be rejected. */
export interface Check {
  fails: Sql;
  code: RejectCode;
  column: string | null;
  value: Sql;
  message: string;
  /** Text that follows the message, where it is not NULL. */
  cause?: Sql;
  /** Whether the row's subject is not loaded because of it. */
  losesRow: boolean;
}

/** `row`, `column`, `value`, `code`, `message` and `loses_row` of each failure. All checks share one pass over the rows. */
export function failures(checks: readonly Check[], rows: Sql): Sql[] {
  const open = checks.filter(({ fails }) => fails !== FALSE);
  if (open.length === 0) return [];
  const found = open.map(({ fails, code, column, value, message, cause, losesRow }) =>
    onlyIf(
      fails,
      sql`{'column': CAST(${literal(column)} AS VARCHAR), 'value': CAST(${value} AS VARCHAR), 'code': ${literal(code)}, 'message': ${cause ? sql`concat(${literal(message)}, ${cause})` : literal(message)}, 'loses_row': ${literal(losesRow)}}`,
    ),
  );
  return [
    duckDbOnly(sql`SELECT "row", unnest(reject) FROM (
      SELECT "row", unnest([${join(found)}]) AS reject FROM ${rows} WHERE ${any(open.map(({ fails }) => fails))})
    WHERE reject IS NOT NULL`),
  ];
}
