// What a diagram shows, in terms that neither a mapping nor React Flow has a part in.
import { sameDocument } from '~/engine/model/document';

export type Change = 'added' | 'changed' | 'removed';

interface Marked {
  problem?: string;
  /** What a card that is not applied yet would do to it. */
  change?: Change;
}

export interface Row extends Marked {
  name: string;
  note?: string;
  isKey?: boolean;
  /** Something feeds it. */
  isFilled?: boolean;
}

export interface Box extends Marked {
  id: string;
  /** A `field` is a source's column, and a `chip` a node of a graph; neither has rows. */
  kind: 'entity' | 'link' | 'event' | 'field' | 'chip';
  /** What a screen reader says before the title, where that is not the kind. */
  spokenKind?: string;
  title: string;
  subtitle?: string;
  rows: Row[];
  footer?: string;
  /** For a chip: which colour of the palette it has. */
  tint?: number;
  isEmphasised?: boolean;
}

export interface Wire extends Marked {
  id: string;
  /** A `value` or a `formula` ends at a row. */
  kind: 'link' | 'value' | 'formula';
  from: string;
  to: string;
  row?: string;
  label?: string;
  /** A second line under the label. */
  note?: string;
}

export interface Shapes {
  boxes: Box[];
  wires: Wire[];
}

export const firstRows = (rows: Row[], most: number): Row[] =>
  rows.length > most + 1 ? [...rows.slice(0, most), { name: `and ${rows.length - most} more` }] : rows;

export const ROW_HEIGHT = 30;
export const HEAD_HEIGHT = 48;
const FOOTER_HEIGHT = 26;
const PROBLEM_HEIGHT = 44;

export function sizeOf({ kind, rows, footer, problem }: Box): { width: number; height: number } {
  if (kind === 'field') return { width: 160, height: ROW_HEIGHT - 4 };
  if (kind === 'chip') return { width: 170, height: 38 };
  return {
    width: 220,
    height: HEAD_HEIGHT + rows.length * ROW_HEIGHT + (footer ? FOOTER_HEIGHT : 0) + (problem ? PROBLEM_HEIGHT : 0) + 2,
  };
}

function compared<T extends Marked>(
  now: readonly T[],
  next: readonly T[],
  keyOf: (item: T) => string,
  merge: (a: T, b: T) => T,
): T[] {
  const [before, kept] = [new Map(now.map((item) => [keyOf(item), item])), new Set(next.map(keyOf))];
  return [
    ...next.map((item) => {
      const earlier = before.get(keyOf(item));
      return earlier ? merge(earlier, item) : { ...item, change: 'added' as const };
    }),
    ...now.filter((item) => !kept.has(keyOf(item))).map((item) => ({ ...item, change: 'removed' as const })),
  ];
}

const markedIfOther = <T extends Marked>(earlier: T, item: T): T =>
  sameDocument(earlier, item) ? item : { ...item, change: 'changed' };

/** Both states in one picture, with each difference marked. */
export const withProposal = (now: Shapes, next: Shapes): Shapes => ({
  boxes: compared(
    now.boxes,
    next.boxes,
    ({ id }) => id,
    (earlier, box) => ({
      ...markedIfOther<Box>({ ...earlier, rows: [] }, { ...box, rows: [] }),
      rows: compared(earlier.rows, box.rows, ({ name }) => name, markedIfOther),
    }),
  ),
  wires: compared(now.wires, next.wires, ({ id }) => id, markedIfOther),
});
