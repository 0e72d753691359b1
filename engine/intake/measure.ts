import { inChunks } from '../model/collections';
import { type Layout, type LayoutSettings, shortenedHeaders } from '../model/layout';
import { columnNames } from '../model/names';
import type { StagedColumn, StagedTable } from '../model/table';
import { counted } from '../model/wording';
import type { Session } from '../run/session';
import { isOneOf, isPadded, SPACES } from '../sql/cell';
import { ERROR_SIGN, isErrorCell } from '../sql/spreadsheet-cells';
import { all, any, FALSE, join, literal, not, type Sql, sql } from '../sql/sql';
import { COLUMNS_PER_QUERY, cellAt, isBlank, isRecord, NULL_WORDS, stagedRows } from '../sql/staged';
import type { FileToStage } from './file-kind';
import { findNotes } from './find-notes';
import { readRows } from './preview';

const TAIL_ROWS = 60;

interface FreshTable extends Pick<FileToStage, 'earlierHeaders'> {
  id: string;
  layout: Layout;
  headers: string[];
  settings: LayoutSettings;
  /** The positions of the columns in which the format had numbers with a fraction. */
  typedFractions?: ReadonlySet<number>;
  /** False for text that is known to start or end no cell, which saves looking for it. */
  mayHold?(text: string): boolean;
}

/** Most often no row meets any of the tests, which is far cheaper to find out; and the first that does ends the search. */
async function metInSomeRow(session: Session, rows: Sql, tests: readonly Sql[]): Promise<boolean[]> {
  const meetsAny = any(tests);
  if (meetsAny === FALSE || (await session.rows(sql`SELECT 1 FROM ${rows} WHERE ${meetsAny} LIMIT 1`)).length === 0)
    return [];
  const parts = await session.each(inChunks(tests, COLUMNS_PER_QUERY), (part) =>
    session.value<boolean[]>(sql`SELECT [${join(part.map((test) => sql`bool_or(${test})`))}] FROM ${rows}`),
  );
  return parts.flat();
}

async function measureColumns(
  session: Session,
  rows: Sql,
  { headers, settings, earlierHeaders, typedFractions, mayHold = () => true }: FreshTable,
): Promise<StagedColumn[]> {
  const [spaces, nullWords] = [SPACES.filter(mayHold), NULL_WORDS.filter(mayHold)];
  const lastNamed = headers.findLastIndex((header) => header.trim());
  const columnsWhere = (test: (cell: Sql, index: number) => Sql): Promise<boolean[]> =>
    metInSomeRow(
      session,
      rows,
      headers.map((_, index) => test(cellAt(index), index)),
    );
  const padded = await columnsWhere((cell) => isPadded(cell, spaces));
  const hasNullWords = await columnsWhere((cell) => isOneOf(cell, nullWords));
  const hasErrors = await columnsWhere((cell) => (mayHold(ERROR_SIGN) ? isErrorCell(cell) : FALSE));
  const isUsed = await columnsWhere((cell, index) => (index > lastNamed ? not(isBlank(cell, true)) : FALSE));
  // Separators at the end of each line are no columns.
  const kept = headers.slice(0, Math.max(lastNamed, isUsed.lastIndexOf(true), 0) + 1);
  const shortened = shortenedHeaders(kept, settings, earlierHeaders);
  const names = columnNames(shortened, settings.keepNames);
  return shortened.map((header, index) => ({
    header,
    ...(header !== kept[index] && { fullHeader: kept[index] }),
    ...(typedFractions?.has(index) && { hasTypedFractions: true }),
    ...(hasErrors[index] && { hasErrors: true }),
    name: names[index] as string,
    padded: padded[index] === true,
    hasNullWords: hasNullWords[index] === true,
  }));
}

interface Totals {
  lines: number;
  records: number;
  malformed: number;
}

/** Most often the first column alone shows that every row is a record. */
async function countRows(session: Session, rows: Sql, columns: readonly StagedColumn[]): Promise<Totals> {
  const count = (test: Sql): Promise<Totals> =>
    session.row<Totals>(
      sql`SELECT count(*) AS lines, count(*) FILTER (${test}) AS records, count(overflow) AS malformed FROM ${rows}`,
    );
  const { header, fullHeader = header, padded } = columns[0] as StagedColumn;
  const glance = header.trim()
    ? await count(all([not(isBlank(cellAt(0), padded)), sql`${cellAt(0)} <> ${literal(fullHeader)}`]))
    : undefined;
  return glance && glance.records === glance.lines ? glance : count(isRecord(columns));
}

/** Learns what a freshly staged table holds. */
export async function measure(session: Session, staged: FreshTable): Promise<StagedTable> {
  const { id, layout } = staged;
  const rows = stagedRows({ ...staged, columns: staged.headers });
  const columns = await measureColumns(session, rows, staged);
  const totals = await countRows(session, rows, columns);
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

  if (layout.format !== 'text') return whole;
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
