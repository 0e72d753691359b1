import { referencesIn } from '../formula/references';
import { distinct } from './collections';
import { mappedValues } from './mapped-values';
import type { Mapping, Value } from './mapping';
import { findColumn } from './names';
import { fileColumnFor, type TableColumn } from './table';
import { vaultColumns } from './vault';

export interface ColumnUse {
  column: string;
  path: string;
  /** What the column feeds, in words. */
  target: string;
}

export const columnsIn = ({ column, formula = '' }: Value): string[] =>
  column === undefined ? referencesIn(formula, 'column') : [column];

export const columnUses = (mapping: Mapping): ColumnUse[] => [
  ...mappedValues(mapping).flatMap(({ value, path, target }) =>
    columnsIn(value).map((column) => ({ column, path, target })),
  ),
  ...(mapping.melt?.mode === 'include'
    ? mapping.melt.columns.map((column) => ({ column, path: 'melt', target: 'melting' }))
    : []),
  ...(mapping.vault ? vaultColumns(mapping.vault) : []),
];

export const usedColumns = (mapping: Mapping): string[] => distinct(columnUses(mapping).map(({ column }) => column));

/** The uses whose column a file must have, and lacks. */
export const lackingColumns = (mapping: Mapping, present: readonly TableColumn[]): (ColumnUse & { name: string })[] =>
  columnUses(mapping).flatMap((use) => {
    const column = findColumn(mapping.columns, use.column);
    return column && !column.optional && !fileColumnFor(present, column) ? [{ ...use, name: column.name }] : [];
  });
