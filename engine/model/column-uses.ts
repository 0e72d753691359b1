import { COLUMN_FUNCTIONS } from '../formula/functions';
import { callsOf, type Expression } from '../formula/parse';
import { referencesIn } from '../formula/references';
import { distinct, own } from './collections';
import { mappedValues } from './mapped-values';
import type { Mapping, Value } from './mapping';
import { findColumn } from './names';
import { fileColumnFor, type TableColumn } from './table';
import { MELTED_CELL, MELTED_COLUMN, MELTED_NAMES, vaultColumns } from './vault';

export interface ColumnUse {
  column: string;
  path: string;
  /** What the column feeds, in words. */
  target: string;
}

export const columnsIn = ({ column, formula = '' }: Value): string[] =>
  column === undefined ? referencesIn(formula, 'column') : [column];

/** With the melted header and cell, by their names in a vault. */
export function vaultColumnsIn(value: Value): string[] {
  const calls = callsOf(value.formula ?? '');
  const isHeader = (expression?: Expression): boolean =>
    expression?.kind === 'call' && expression.name === 'meltColumns';
  const cells = calls.filter(({ name, args }) => own(COLUMN_FUNCTIONS, name) && isHeader(args[0])).length;
  return [
    ...columnsIn(value),
    ...(calls.filter(isHeader).length > cells ? [MELTED_COLUMN] : []),
    ...(cells ? [MELTED_CELL] : []),
  ];
}

export const columnUses = (mapping: Mapping): ColumnUse[] => [
  ...mappedValues(mapping).flatMap(({ value, path, target }) =>
    columnsIn(value).map((column) => ({ column, path, target })),
  ),
  ...(mapping.melt?.mode === 'include'
    ? mapping.melt.columns.map((column) => ({ column, path: 'melt', target: 'melting' }))
    : []),
  ...(mapping.vault ? vaultColumns(mapping.vault) : []).filter(({ column }) => !MELTED_NAMES.includes(column)),
];

export const usedColumns = (mapping: Mapping): string[] => distinct(columnUses(mapping).map(({ column }) => column));

/** The uses whose column a file must have, and lacks. */
export const lackingColumns = (mapping: Mapping, present: readonly TableColumn[]): (ColumnUse & { name: string })[] =>
  columnUses(mapping).flatMap((use) => {
    const column = findColumn(mapping.columns, use.column);
    return column && !column.optional && !fileColumnFor(present, column) ? [{ ...use, name: column.name }] : [];
  });
