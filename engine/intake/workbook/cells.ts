// A sheet's filled cells as they are stored, in batches that are cheap to hand from one thread to another.
import { Refusal } from '../../model/refusal';
import type { Archive, Attributes } from './archive';
import { textRuns } from './text-runs';

export const CELL_KINDS = { number: 0, shared: 1, boolean: 2, text: 3 } as const;
export const NUMBERS_A_CELL = 4;
/** XML cannot hold it. */
export const BETWEEN_CELLS = '\0';

export interface CellBatch {
  /** Each cell's row, column, kind and style. */
  numbers: Float64Array;
  /** What each cell stores. */
  texts: string;
  /** How many columns the sheet says that it has. */
  width: number;
}

export type TakeCells = (batch: CellBatch) => Promise<void>;

export interface Merge {
  column: number;
  top: number;
  bottom: number;
}

export interface SheetNotes {
  /** Formulas that were saved without their result. */
  uncomputed: number;
  /** Cells that are merged over several rows. */
  merges: Merge[];
}

const MOST_ROWS = 1_048_576;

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

function kindOf(type: string): number {
  if (type === 'n') return CELL_KINDS.number;
  return type === 's' ? CELL_KINDS.shared : type === 'b' ? CELL_KINDS.boolean : CELL_KINDS.text;
}

export async function readCells(archive: Archive, part: string, take: TakeCells): Promise<SheetNotes> {
  const notes: SheetNotes = { uncomputed: 0, merges: [] };
  const runs = textRuns();
  let [numbers, texts]: [number[], string[]] = [[], []];
  let [row, column, lastRow, width, isNewRow] = [0, -1, 0, 0, true];
  let [cell, stored, hasFormula]: [Attributes, string | undefined, boolean] = [{}, undefined, false];

  const endCell = (): void => {
    const type = cell.t ?? 'n';
    if (type === 'inlineStr') stored = runs.take();
    else if (hasFormula && (stored === undefined || (stored === '' && type === 'n'))) notes.uncomputed += 1;
    if (!stored) return;
    if (isNewRow && !(Number.isInteger(row) && row > lastRow && row <= MOST_ROWS))
      throw new Refusal('The workbook is damaged: its rows are out of order.');
    lastRow = row;
    isNewRow = false;
    numbers.push(row, column, kindOf(type), Number(cell.s ?? 0));
    texts.push(stored);
  };

  await archive.read(part, {
    open(name, attributes) {
      if (name === 'v') return;
      if (name === 'c') {
        cell = attributes;
        stored = undefined;
        hasFormula = false;
        column = attributes.r ? columnOf(attributes.r) : column + 1;
      } else if (name === 'row') [row, column, isNewRow] = [Number(attributes.r ?? row + 1), -1, true];
      else if (name === 'mergeCell') notes.merges.push(...mergeOf(attributes.ref));
      else if (name === 'f') hasFormula = true;
      else if (name === 'dimension') width = columnOf(attributes.ref?.split(':').at(-1) ?? '') + 1;
      else runs.open(name, attributes);
    },
    close(name, text) {
      if (name === 'v') stored = text;
      else if (name === 'c') endCell();
      else runs.close(name, text);
    },
    async flush() {
      if (texts.length === 0) return;
      const batch = { numbers: new Float64Array(numbers), texts: texts.join(BETWEEN_CELLS), width };
      [numbers, texts] = [[], []];
      await take(batch);
    },
  });
  return notes;
}
