// Writes a sheet as CSV with a line for each of its rows, so that it is laid out and numbered as any other table.
import { appendFile, writeFile } from 'node:fs/promises';
import { refuseColumns } from '../../model/limits';
import { csvCell } from '../regularise';
import type { Archive } from './archive';
import type { Book } from './book';
import { BETWEEN_CELLS, CELL_KINDS, type CellBatch, NUMBERS_A_CELL, type SheetNotes } from './cells';
import { readCellsInParallel } from './cells-in-parallel';
import { plainNumber } from './number-formats';
import { unescaped } from './text-runs';

export interface SheetFacts extends SheetNotes {
  isEmpty: boolean;
  /** The positions of the columns that have a number with a fraction. */
  typedFractions: Set<number>;
}

const FLUSHED_CHARACTERS = 500_000;
/** A sheet's stated width can take in thousands of columns that are only formatted. */
const MOST_PADDING = 200;

export async function writeSheet(archive: Archive, book: Book, part: string, path: string): Promise<SheetFacts> {
  const typedFractions = new Set<number>();
  let [strings, cells]: [string[], string[]] = [[], []];
  let [lines, written, row, width] = ['', 0, 0, 1];

  const csvOf = (stored: string, column: number, kind: number, style: number): string => {
    if (kind === CELL_KINDS.shared) return strings[Number(stored)] ?? '';
    if (kind === CELL_KINDS.boolean) return stored === '1' || stored === 'true' ? 'TRUE' : 'FALSE';
    if (kind === CELL_KINDS.text) return csvCell(unescaped(stored));
    const formatted = book.writers[style]?.(Number(stored));
    if (formatted !== undefined) return csvCell(formatted);
    const number = plainNumber(stored);
    if (number.includes('.')) typedFractions.add(column);
    return csvCell(number);
  };

  const endRow = (): void => {
    if (cells.length === 0) return;
    width = Math.max(width, cells.length);
    if (row > written + 1) lines += `${','.repeat(width - 1)}\n`.repeat(row - written - 1);
    lines += `${cells.join(',')}${','.repeat(width - cells.length)}\n`;
    written = row;
    cells = [];
  };

  const take = async ({ numbers, texts, width: stated }: CellBatch): Promise<void> => {
    strings = await book.strings();
    width = Math.max(width, Math.min(stated, MOST_PADDING));
    let at = 0;
    for (const stored of texts.split(BETWEEN_CELLS)) {
      if (numbers[at] !== row) endRow();
      row = numbers[at] as number;
      const column = numbers[at + 1] as number;
      const cell = csvOf(stored, column, numbers[at + 2] as number, numbers[at + 3] as number);
      if (cell) {
        refuseColumns(column + 1);
        cells[column] = cell;
      }
      at += NUMBERS_A_CELL;
      // A few cells can name a great deal of shared text.
      if (lines.length < FLUSHED_CHARACTERS) continue;
      await appendFile(path, lines);
      lines = '';
    }
  };

  await writeFile(path, '');
  const notes = await readCellsInParallel(archive, part, take);
  endRow();
  await appendFile(path, lines);
  return { ...notes, isEmpty: written === 0, typedFractions };
}
