import Papa from 'papaparse';
import { leftOutUnits } from '../model/layout';
import { LIMITS, refuseColumns } from '../model/limits';
import { Refusal } from '../model/refusal';
import type { SourceSettings } from '../model/source';
import { counted } from '../model/wording';
import { extent, findHeader } from './find-header';
import { isUnitsRow } from './find-units';

export interface TextLayout {
  delimiter: string;
  newline: '\n' | '\r';
  headerRow: number;
  headers: string[];
  /** Whether the row under the header gives units, and so is staged as an empty one. */
  hasUnitsRow: boolean;
  /** Whether all above the records is the header and what is over it, one line a row, and so can be skipped by line. */
  isHeadPlain: boolean;
  warnings: string[];
}

const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_ROWS = 200;
const SCORED_CHARACTERS = 200_000;

/** Rows are split on LF, so that CRLF and LF may be mixed; this drops the CR that is left. */
export function dropCarriageReturn(row: string[]): string[] {
  if (row.at(-1)?.endsWith('\r')) row.push((row.pop() as string).slice(0, -1));
  return row;
}

const parse = (text: string, delimiter: string, newline: TextLayout['newline'], preview: number): string[][] =>
  Papa.parse<string[]>(text, { delimiter, newline, preview, fastMode: false }).data.map(dropCarriageReturn);

/** The share of rows that split into the commonest number of cells, less a little for each sign of a wrong split. */
function splitScore(rows: readonly string[][]): number {
  const filled = rows.filter((row) => extent(row) > 0);
  const widths = Map.groupBy(
    filled.filter((row) => row.length > 1),
    (row) => row.length,
  );
  const [commonest] = [...widths.values()].sort((a, b) => b.length - a.length);
  if (!commonest?.[0]) return 0;
  const splitShare = [...widths.values()].flat().length / filled.length;
  // One column of text, some of which holds the delimiter.
  if (filled[0]?.length === 1 && splitShare <= 0.5 && commonest.length < 3) return 0;
  const strayQuotes = commonest[0].some((cell) => cell.split('"').length % 2 === 0) ? 0.2 : 0;
  return (commonest.length / filled.length + splitShare) / 2 + Math.min(commonest[0].length, 20) / 1000 - strayQuotes;
}

function detectDelimiter(text: string, newline: TextLayout['newline']): string {
  // Excel's way of naming it.
  const stated = /^"?sep=([^"\r\n])"?[\r\n]/i.exec(text)?.[1];
  const scored = DELIMITERS.map((delimiter) => ({
    delimiter,
    score: splitScore(parse(text.slice(0, SCORED_CHARACTERS), delimiter, newline, SAMPLE_ROWS)),
  })).sort((a, b) => b.score - a.score);
  return stated ?? (scored[0]?.score ? scored[0].delimiter : ',');
}

/** Works out how a file is laid out from its first part. `isWhole` says that nothing follows `text`. */
export function detectLayout(text: string, isWhole: boolean, settings: SourceSettings): TextLayout {
  const unquoted = text.slice(0, SCORED_CHARACTERS).replace(/"[^"]*"/g, '');
  const newline =
    unquoted.includes('\r') && !unquoted.trimEnd().includes('\n') && !unquoted.includes('\r\n') ? '\r' : '\n';
  const delimiter = settings.delimiter ?? detectDelimiter(text, newline);
  const parsed = parse(text, delimiter, newline, SAMPLE_ROWS + (settings.headerRow ?? 0));
  const rows = isWhole || parsed.length === 1 ? parsed : parsed.slice(0, -1);
  if (!rows.some((row) => extent(row) > 0)) throw new Refusal('It is empty.');

  const headerRow = settings.headerRow ?? findHeader(rows);
  const header = headerRow === 0 ? [] : rows[headerRow - 1];
  if (!header || (headerRow > 0 && extent(header) === 0)) {
    throw new Refusal(`Row ${headerRow} is empty, so it cannot be the header. Choose another header row.`);
  }
  const headers = headerRow === 0 ? Array<string>(Math.max(...rows.map((row) => row.length))).fill('') : header;
  // Spreadsheets pad rows with separators; cells under that padding are only kept up to the limit.
  const width = Math.max(extent(headers), Math.min(headers.length, LIMITS.columns));
  refuseColumns(headerRow === 0 ? headers.length : width);

  const above = rows.slice(0, Math.max(headerRow - 1, 0)).filter((row) => extent(row) > 0).length;
  const hasUnitsRow =
    headerRow > 0 && !settings.keepUnits && isUnitsRow(header, rows[headerRow] ?? [], rows.slice(headerRow + 1));
  return {
    delimiter,
    newline,
    headerRow,
    headers: headers.slice(0, width),
    hasUnitsRow,
    isHeadPlain: !hasUnitsRow && !rows.slice(0, headerRow).some((row) => row.some((cell) => /[\r\n"]/.test(cell))),
    warnings: [
      ...(above ? [`Left out ${counted(above, 'row')} above the header, which is in row ${headerRow}.`] : []),
      ...(hasUnitsRow ? [leftOutUnits(headerRow + 1)] : []),
      ...(headerRow === 0 && settings.headerRow === undefined
        ? ['The first row looks like a record, so the columns are named by position.']
        : []),
    ],
  };
}
