import { extent, isFilled } from './find-header';
import type { TableRow } from './preview';

const NOTE_LABEL =
  /^(?:[*#©] |[-=*_`~]{3,}$|(?:source|notes?|generated|exported|printed|total (?:rows|records))(?::| (?:on|at|by|from) )|end of )/i;
const TOTAL_LABEL = /^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|totale?|totaal)\s*:?$/i;

const SUMMARY_LABEL = /^(?:average|avg|mean|median|count|min(?:imum)?|max(?:imum)?)\s*:?$/i;

const isProse = ({ cells }: TableRow): boolean => cells.some((cell) => cell.trim().split(/\s+/).length > 3);

/** A label, and besides it only amounts, where the rows above also have words. */
function isTotal({ cells }: TableRow, above: TableRow): boolean {
  const isWords = (cell = ''): boolean => /\p{L}{2}/u.test(cell);
  const [label = '', ...rest] = cells.filter(isFilled);
  const lacksWords = cells.some((cell, index) => !isFilled(cell) && isFilled(above.cells[index] ?? ''));
  return (
    TOTAL_LABEL.test(label.trim()) &&
    rest.length > 0 &&
    !rest.some(isWords) &&
    (lacksWords || /^(?:grand )?total/i.test(label.trim()))
  );
}

/** More figures about the table, after its total. */
function isSummary({ cells }: TableRow): boolean {
  const [label = '', ...rest] = cells.filter(isFilled);
  return (
    (SUMMARY_LABEL.test(label.trim()) || TOTAL_LABEL.test(label.trim())) && !rest.some((cell) => /\p{L}{2}/u.test(cell))
  );
}

/**
 * The rows at the end of `tail` that are no records: a total, or narrow rows that are labelled as notes or set off by
 * an empty row and written as prose. A row that could be a record is never taken for a note.
 */
export function findNotes(rows: readonly TableRow[]): TableRow[] {
  // A sheet's table often starts in column B.
  const margin = Math.min(...rows.map(({ cells }) => cells.findIndex(isFilled)).filter((index) => index >= 0));
  const tail = rows.map((row) => ({ ...row, cells: row.cells.slice(margin) }));
  const width = tail[0]?.cells.length ?? 0;
  const isNarrow = ({ cells }: TableRow): boolean => extent(cells) <= (width >= 6 ? 2 : 1);
  if (width < 2) return [];
  const start = tail.findIndex((row, index) => {
    const above = tail[index - 1];
    const below = tail.slice(index + 1).filter((one) => !isSummary(one));
    if (!above || !below.every(isNarrow)) return false;
    const isLabelled = (one: TableRow): boolean =>
      extent(one.cells) === 1 && NOTE_LABEL.test(one.cells[0]?.trim() ?? '');
    const isNote = (one: TableRow): boolean => isLabelled(one) || isProse(one);
    const restAreNotes = below.filter(isNote).length * 2 >= below.length;
    const opensNotes = isLabelled(row) || (extent(row.cells) === 1 && row.row > above.row + 1 && isProse(row));
    return restAreNotes && (opensNotes || isTotal(row, above));
  });
  return start < 0 ? [] : tail.slice(start);
}
