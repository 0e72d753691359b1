// Writes a sheet as CSV with a line for each of its rows, so that it is laid out and numbered as any other table.
import { appendFile, writeFile } from 'node:fs/promises';
import { refuseColumns } from '../../model/limits';
import { Refusal } from '../../model/refusal';
import { csvCell } from '../regularise';
import type { Archive, Attributes } from './archive';
import { type Book, textRuns, unescaped } from './book';
import { plainNumber } from './number-formats';

export interface SheetFacts {
  isEmpty: boolean;
  /** The positions of the columns that have a number with a fraction. */
  typedFractions: Set<number>;
  /** Formulas that were saved without their result. */
  uncomputed: number;
  /** Cells such as #REF!. */
  errors: number;
  /** Cells that are merged over several rows. */
  merges: Merge[];
}

export interface Merge {
  column: number;
  top: number;
  bottom: number;
}

const MOST_ROWS = 1_048_576;
const FLUSHED_CHARACTERS = 500_000;
/** A sheet's stated width can take in thousands of columns that are only formatted. */
const MOST_PADDING = 200;

/** `AB12` is in column 27, from 0. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at += 1) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

function mergeOf(range = ''): Merge[] {
  const [top = 0, bottom = 0] = range.match(/\d+/g)?.map(Number) ?? [];
  return bottom > top ? [{ column: columnOf(range), top, bottom }] : [];
}

/** A sheet lists its merges after its cells, so it takes a second pass to repeat each down its rows. */
export async function writeSheet(
  archive: Archive,
  { strings, writers }: Book,
  part: string,
  path: string,
  merges: readonly Merge[] = [],
): Promise<SheetFacts> {
  const facts: SheetFacts = { isEmpty: true, typedFractions: new Set(), uncomputed: 0, errors: 0, merges: [] };
  const runs = textRuns();
  const starting = Map.groupBy(merges, ({ top }) => top);
  let spanning: (Merge & { text: string | undefined })[] = [];
  let [lines, written, row, column, width] = ['', 0, 0, -1, 1];
  let [cells, cell, stored, hasFormula]: [string[], Attributes, string | undefined, boolean] = [
    [],
    {},
    undefined,
    false,
  ];

  const textOfCell = (): string => {
    const { t: type = 'n', s: style = 0 } = cell;
    if (type === 'inlineStr') return runs.take();
    if (hasFormula && (stored === undefined || (stored === '' && type === 'n'))) facts.uncomputed += 1;
    if (!stored) return '';
    if (type === 's') return strings[Number(stored)] ?? '';
    if (type === 'b') return stored === '1' || stored === 'true' ? 'TRUE' : 'FALSE';
    if (type === 'e') facts.errors += 1;
    if (type !== 'n') return unescaped(stored);
    const formatted = writers[Number(style)]?.(Number(stored));
    if (formatted !== undefined) return formatted;
    const number = plainNumber(stored);
    if (number.includes('.')) facts.typedFractions.add(column);
    return number;
  };

  const endRow = (): void => {
    if (cells.length === 0) return;
    if (row <= written || row > MOST_ROWS) throw new Refusal('The workbook is damaged: its rows are out of order.');
    if (merges.length) {
      const started = (starting.get(row) ?? []).map((merge) => ({ ...merge, text: cells[merge.column] }));
      spanning = [...spanning.filter(({ bottom }) => bottom >= row), ...started];
      for (const { column: at, text } of spanning) if (text) cells[at] = text;
    }
    width = Math.max(width, cells.length);
    cells.length = width;
    lines += `${`${','.repeat(width - 1)}\n`.repeat(row - written - 1)}${cells.join(',')}\n`;
    [written, cells, facts.isEmpty] = [row, [], false];
  };

  await writeFile(path, '');
  await archive.read(part, {
    open(name, attributes) {
      if (name === 'v') return;
      if (name === 'c') {
        cell = attributes;
        stored = undefined;
        hasFormula = false;
        column = attributes.r ? columnOf(attributes.r) : column + 1;
      } else if (name === 'row') [row, column] = [Number(attributes.r ?? row + 1), -1];
      else if (name === 'mergeCell') facts.merges.push(...mergeOf(attributes.ref));
      else if (name === 'f') hasFormula = true;
      else if (name === 'dimension')
        width = Math.min(Math.max(columnOf(attributes.ref?.split(':').at(-1) ?? '') + 1, 1), MOST_PADDING);
      else runs.open(name, attributes);
    },
    close(name, text) {
      if (name === 'v') stored = text;
      else if (name === 'row') endRow();
      else if (name !== 'c') runs.close(name, text);
      else {
        const content = textOfCell();
        if (!content) return;
        refuseColumns(column + 1);
        cells[column] = csvCell(content);
      }
    },
    async flush() {
      if (lines.length < FLUSHED_CHARACTERS) return;
      await appendFile(path, lines);
      lines = '';
    },
  });
  await appendFile(path, lines);
  return facts;
}
