import { columnNames } from '../model/names';
import type { Layout, StagedColumn, StagedTable } from '../model/table';
import { counted } from '../model/wording';
import type { Session } from '../run/session';
import { isOneOf, isPadded, SPACES } from '../sql/cell';
import { all, join, not, type Sql, sql } from '../sql/sql';
import { cellAt, isBlank, isRecord, NULL_WORDS, stagedRows } from '../sql/staged';

const MOST_NOTE_ROWS = 100;
const NOTE_LABEL = /^(?:[*#©]|(?:source|notes?|generated|exported|printed|total (?:rows|records))\b.*[:\s]|end of )/i;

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

/** The first of the notes under a table: lone sentences, set off by an empty row or labelled as notes. */
function firstNoteRow(tail: readonly { row: number; text: string }[], lastFullRow: number): number | undefined {
  return tail.find(({ row, text }, index) => {
    const isSetOff = row > (tail[index - 1]?.row ?? lastFullRow) + 1;
    const rest = tail.slice(index);
    const isProse = rest.filter((note) => note.text.trim().split(/\s+/).length > 3).length * 2 >= rest.length;
    return (isSetOff && isProse) || NOTE_LABEL.test(text.trim());
  })?.row;
}

/** Learns what a freshly staged table holds. */
export async function measure(session: Session, staged: FreshTable): Promise<StagedTable> {
  const { id, layout } = staged;
  const rows = stagedRows(staged);
  const columns = await measureColumns(session, rows, staged);
  const restIsBlank = all(columns.slice(1).map(({ padded }, index) => isBlank(cellAt(index + 1), padded)));
  const totals = await session.row<{
    lines: number;
    records: number;
    malformed: number;
    lastFullRow: number | null;
  }>(sql`
    SELECT count(*) AS lines, count(*) FILTER (${isRecord(columns)}) AS records, count(overflow) AS malformed,
      max("row") FILTER (overflow IS NOT NULL OR ${not(restIsBlank)}) AS "lastFullRow"
    FROM ${rows}`);

  const bottom = layout.headerRow + totals.lines;
  const { lastFullRow } = totals;
  const tail =
    lastFullRow !== null && lastFullRow < bottom && bottom - lastFullRow <= MOST_NOTE_ROWS
      ? await session.rows<{ row: number; text: string }>(
          sql`SELECT "row", c0 AS text FROM ${rows} WHERE "row" > ${lastFullRow} AND ${isRecord(columns)} ORDER BY "row"`,
        )
      : [];
  const notesStart = firstNoteRow(tail, lastFullRow ?? 0) ?? bottom + 1;
  const notes = tail.filter(({ row }) => row >= notesStart).length;
  const rowCount = totals.records - notes;
  return {
    id,
    layout,
    columns,
    rowCount,
    rejectedRows: totals.malformed,
    lastRow: notesStart - 1,
    hasGaps: rowCount < totals.lines,
    warnings: notes ? [`Left out ${counted(notes, 'row')} of notes under the table, from row ${notesStart}.`] : [],
  };
}
