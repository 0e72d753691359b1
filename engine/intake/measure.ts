import { columnNames } from '../model/names';
import type { Layout, StagedColumn, StagedTable } from '../model/table';
import { counted } from '../model/wording';
import type { Session } from '../run/session';
import { isOneOf, isPadded, SPACES } from '../sql/cell';
import { join, not, type Sql, sql } from '../sql/sql';
import { cellAt, isBlank, isRecord, NULL_WORDS, stagedRows } from '../sql/staged';
import { findNotes } from './find-notes';
import { readRows } from './preview';

const TAIL_ROWS = 60;

interface FreshTable {
  id: string;
  layout: Layout;
  headers: string[];
  keepNames?: boolean;
  /** False for text that is known to be in no cell, which saves looking for it. */
  mayHold(text: string): boolean;
}

async function measureColumns(
  session: Session,
  rows: Sql,
  { headers, keepNames, mayHold }: FreshTable,
): Promise<StagedColumn[]> {
  const [spaces, nullWords] = [SPACES.filter(mayHold), NULL_WORDS.filter(mayHold)];
  const cells = headers.map((_, index) => cellAt(index));
  const { padded, nulls, used } = await session.row<Record<'padded' | 'nulls' | 'used', (boolean | null)[]>>(sql`
    SELECT [${join(cells.map((cell) => sql`bool_or(${isPadded(cell, spaces)})`))}] AS padded,
      [${join(cells.map((cell) => sql`bool_or(${isOneOf(cell, nullWords)})`))}] AS nulls,
      [${join(cells.map((cell, index) => (headers[index]?.trim() ? sql`TRUE` : sql`count(*) FILTER (${not(isBlank(cell, true))}) > 0`)))}] AS used
    FROM ${rows}`);
  // Separators at the end of each line are no columns.
  const kept = headers.slice(0, Math.max(used.lastIndexOf(true) + 1, 1));
  const names = columnNames(kept, keepNames);
  return kept.map((header, index) => ({
    header,
    name: names[index] as string,
    padded: padded[index] === true,
    hasNullWords: nulls[index] === true,
  }));
}

/** Learns what a freshly staged table holds. */
export async function measure(session: Session, staged: FreshTable): Promise<StagedTable> {
  const { id, layout } = staged;
  const rows = stagedRows(staged);
  const columns = await measureColumns(session, rows, staged);
  const totals = await session.row<{ lines: number; records: number; malformed: number }>(
    sql`SELECT count(*) AS lines, count(*) FILTER (${isRecord(columns)}) AS records, count(overflow) AS malformed FROM ${rows}`,
  );
  const whole: StagedTable = {
    id,
    layout,
    columns,
    rowCount: totals.records,
    rejectedRows: totals.malformed,
    lastRow: layout.headerRow + totals.lines,
    hasGaps: totals.records < totals.lines,
    warnings: [],
  };

  const notes = findNotes(
    await readRows(session, whole, { offset: Math.max(totals.lines - TAIL_ROWS, 0), limit: TAIL_ROWS }),
  );
  if (!notes[0]) return whole;
  const warning = `Left out ${counted(notes.length, 'row')} of notes or totals under the table, from row ${notes[0].row}.`;
  return {
    ...whole,
    rowCount: totals.records - notes.length,
    lastRow: notes[0].row - 1,

    warnings: [warning],
  };
}
