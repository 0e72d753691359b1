import { closeSync, createReadStream, openSync, writeFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { LIMITS } from '../model/limits';
import { Refusal } from '../model/refusal';
import { counted, formatCount } from '../model/wording';
import { extent } from './find-header';
import { dropCarriageReturn, type TextLayout } from './layout';

const CHUNK_BYTES = 256 * 1024;
const OVERFLOW_CHARACTERS = 2_000;

const unclosedQuote = (row: number): Refusal =>
  new Refusal(`A quote opens in row ${formatCount(row)} and never closes. Close it or remove it, and try again.`);

const tooLong = (row: number): Refusal =>
  new Refusal(
    `Row ${formatCount(row)} is longer than the limit of ${LIMITS.rowBytes / 1e6} MB. A quote that never closes can cause this.`,
    'too_large',
  );

export const csvCell = (cell: string): string => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

/**
 * Rewrites an untidy file as strict UTF-8 CSV with a line for every row under the header, and a last column for the
 * text of a row that has too many cells. DuckDB's own lenient mode would drop such cells, skip empty lines and
 * swallow the rows after an unclosed quote, all without a word. Returns warnings.
 */
export function regularise(path: string, encoding: string, layout: TextLayout, outPath: string): Promise<string[]> {
  const { delimiter, newline, headerRow, headers, hasUnitsRow } = layout;
  const width = headers.length;
  const namedWidth = extent(headers) || width;
  let rowsSeen = 0;
  let shortRows = 0;

  const line = (row: string[]): string => {
    const filled = extent(row);
    if (filled > width) return `${','.repeat(width)}${csvCell(row.join(delimiter).slice(0, OVERFLOW_CHARACTERS))}\n`;
    if (filled > 0 && row.length < namedWidth) shortRows += 1;
    const cells = row.slice(0, width);
    return `${cells.map(csvCell).join(',')}${','.repeat(width + 1 - cells.length)}\n`;
  };

  const convert = ({ data, errors }: Papa.ParseResult<string[]>): string => {
    for (const { code, row = 0 } of errors) {
      // A quote in the middle of a quoted cell is harmless, unless the cell ran on into other rows because of it.
      const ranOn = data[row]?.some((cell) => cell.includes('"') && cell.includes(newline));
      if (code === 'MissingQuotes' || ranOn) throw unclosedQuote(rowsSeen + row + 1);
    }
    const lines = data.map((row, index) => {
      const number = rowsSeen + index + 1;
      const cells = hasUnitsRow && number === headerRow + 1 ? [] : dropCarriageReturn(row);
      const text = number > headerRow ? line(cells) : '';
      if (text.length * 3 > LIMITS.rowBytes && Buffer.byteLength(text) > LIMITS.rowBytes) throw tooLong(number);
      return text;
    });
    rowsSeen += data.length;
    return lines.join('');
  };

  const out = openSync(outPath, 'w');
  const bytes = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  return new Promise<string[]>((resolve, reject) => {
    let chunksWithoutRow = 0;
    bytes.on('error', reject);
    Papa.parse<string[]>(bytes.pipe(iconv.decodeStream(encoding)), {
      delimiter,
      newline,
      chunk(results) {
        writeFileSync(out, convert(results));
        chunksWithoutRow = results.data.length ? 0 : chunksWithoutRow + 1;
        // Twice the limit, since UTF-16 takes two bytes for what UTF-8 says in one.
        if ((chunksWithoutRow - 1) * CHUNK_BYTES > 2 * LIMITS.rowBytes) throw tooLong(rowsSeen + 1);
      },
      complete: () => resolve(shortRows ? [`Padded ${counted(shortRows, 'row')} with too few cells.`] : []),
      error: reject,
    });
  }).finally(() => {
    bytes.destroy();
    closeSync(out);
  });
}
