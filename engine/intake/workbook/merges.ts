import { closeSync, createReadStream, openSync, writeFileSync } from 'node:fs';
import Papa from 'papaparse';
import { csvCell } from '../regularise';
import type { Merge } from './cells';

/** Repeats each merged cell down its rows. A sheet lists its merges after its cells, so this rewrites its CSV. */
export async function fillMerges(path: string, merges: readonly Merge[], outPath: string): Promise<void> {
  const starting = Map.groupBy(merges, ({ top }) => top);
  let [row, spanning]: [number, (Merge & { text?: string })[]] = [0, []];
  const lineOf = (cells: string[]): string => {
    row += 1;
    const started = (starting.get(row) ?? []).map((merge) => ({ ...merge, text: cells[merge.column] }));
    spanning = [...spanning.filter(({ bottom }) => bottom >= row), ...started];
    // A row that has nothing of its own stays empty.
    if (cells.some(Boolean)) for (const { column, text } of spanning) if (text) cells[column] = text;
    return `${cells.map(csvCell).join(',')}\n`;
  };

  const [text, out] = [createReadStream(path, 'utf8'), openSync(outPath, 'w')];
  try {
    await new Promise((complete, error) =>
      Papa.parse<string[]>(text, {
        delimiter: ',',
        newline: '\n',
        chunk: ({ data }) => writeFileSync(out, data.map(lineOf).join('')),
        complete,
        error,
      }),
    );
  } finally {
    text.destroy();
    closeSync(out);
  }
}
