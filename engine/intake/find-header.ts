const PREAMBLE_ROWS = 50;

export const isFilled = (cell: string): boolean => cell.trim() !== '';
const filledCount = (row: readonly string[]): number => row.filter(isFilled).length;

/** How many cells a row has, up to its last filled one. */
export const extent = (row: readonly string[]): number => row.findLastIndex(isFilled) + 1;

export const isFigure = (cell: string): boolean => /^[-+]?\d[\d\s.,:/TZ+-]*$/.test(cell.trim());

/** The width that a quarter of the rows reach: sparse rows do not shrink it, and a few overlong ones do not stretch it. */
function usualExtent(rows: readonly string[][]): number {
  const extents = rows
    .map(extent)
    .filter(Boolean)
    .sort((a, b) => b - a);
  return extents[Math.floor((extents.length - 1) / 4)] ?? 0;
}

function isPreamble(row: readonly string[], next: readonly string[], width: number): boolean {
  const filled = filledCount(row);
  if (filled === 0) return true;
  if (extent(row) >= width) return false;
  if (filled === 1 || filledCount(next) === 0) return true;
  // A short row is a title or a `name, value` line, unless records come straight after it.
  return filled * 2 <= width ? row.length < width || !next.some(isFigure) || row.some(isFigure) : false;
}

/** `name, value` lines that an empty row sets off from a full header. */
function opensForm(rows: readonly string[][], width: number): boolean {
  const gap = rows.findIndex((row) => filledCount(row) !== 2 || extent(row) !== 2);
  const header = rows.slice(gap).find(filledCount) ?? [];
  return (
    width > 2 &&
    gap > 0 &&
    filledCount(rows[gap] ?? []) === 0 &&
    filledCount(header) === width &&
    !header.some(isFigure)
  );
}

/** A header may hold figures too, when its columns are periods; those ascend or descend steadily. */
function isRecordLike(row: readonly string[], next: readonly string[]): boolean {
  const figures = row.filter(isFigure).map((cell) => cell.trim());
  const arePeriods =
    figures.every((cell) => /^(?:19|20)\d\d$/.test(cell)) ||
    (figures.length > 1 && figures.every((cell, index) => Number(cell) === Number(figures[0]) + index));
  const shape = (cell: string): string =>
    isFigure(cell) ? (/\d[-/]\d|\d\.\d+\.\d/.test(cell) ? 'date' : 'number') : 'text';
  const agree = row.every((cell, index) => {
    const below = next[index] ?? '';
    return !isFilled(cell) || !isFilled(below) || /^null$/i.test(cell) || shape(cell) === shape(below);
  });
  return !arePeriods && filledCount(next) > 0 && agree;
}

/** The header's row, counted from 1, or 0 when the table starts without one. */
export function findHeader(all: readonly string[][]): number {
  const margin = Math.min(...all.map((row) => row.findIndex(isFilled)).filter((index) => index >= 0));
  const rows = all.map((row) => row.slice(margin));
  const width = usualExtent(rows);
  const found = rows.findIndex(
    (row, index) =>
      index < PREAMBLE_ROWS &&
      !isPreamble(row, rows[index + 1] ?? [], width) &&
      !opensForm(rows.slice(index, PREAMBLE_ROWS), width),
  );
  const index = found >= 0 ? found : rows.findIndex((row) => extent(row) > 0);
  return index === 0 && isRecordLike(rows[0] ?? [], rows[1] ?? []) ? 0 : index + 1;
}
