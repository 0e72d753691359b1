import { distinct, sum } from '../model/collections';
import { isRefusal } from '../model/refusal';
import type { StagedTable } from '../model/table';
import type { Feed } from '../plan/feeds';

const SAMPLED_CELLS = 200_000;
const LEAST_SAMPLED_ROWS = 1_000;

const rowsIn = ({ rowCount, rejectedRows, lastRow, layout }: StagedTable): number =>
  Math.min(rowCount + rejectedRows, lastRow - layout.headerRow);

export const rowsRead = (feeds: readonly Feed[]): number =>
  sum(distinct(feeds.map(({ file }) => file)).map(({ table }) => rowsIn(table)));

/** Each file's first rows, so that together they hold about `SAMPLED_CELLS` cells when `width` are read from each. */
function sampled(feeds: readonly Feed[], width: number): readonly Feed[] {
  const budget = Math.max(Math.floor(SAMPLED_CELLS / Math.max(width, 1)), LEAST_SAMPLED_ROWS);
  if (rowsRead(feeds) <= budget) return feeds;
  const files = distinct(feeds.map(({ file }) => file));
  const rows = Math.ceil(budget / files.length);
  const cut = new Map(
    files.map((file) => [
      file,
      { ...file, table: { ...file.table, lastRow: Math.min(file.table.lastRow, file.table.layout.headerRow + rows) } },
    ]),
  );
  return feeds.map((feed) => ({ ...feed, file: cut.get(feed.file) ?? feed.file }));
}

/** Runs on a sample, or on all where the sample leaves a spelling open that a cell further down may settle. */
export function onSample<T>(
  feeds: readonly Feed[],
  width: number,
  run: (feeds: readonly Feed[]) => Promise<T>,
): Promise<T> {
  const sample = sampled(feeds, width);
  return run(sample).catch((error) =>
    isRefusal(error) && error.question && sample !== feeds ? run(feeds) : Promise.reject(error),
  );
}
