import { usedColumns } from '../model/column-uses';
import type { Mapping } from '../model/mapping';
import type { MappingEdit } from '../model/mapping-edit';
import { findColumn } from '../model/names';
import { asMappingColumn, type ColumnSummary, fileColumnFor, type TableColumn } from '../model/table';
import { type Drift, findDrift } from './drift';

/** How a source's newest file differs from what a mapping expects. `earlier` are the other files' columns, oldest first. */
export function driftFor<C extends TableColumn>(
  mapping: Mapping,
  newest: readonly C[],
  earlier: readonly (readonly TableColumn[])[],
): Drift<C> {
  const isAsExpected = (columns: readonly TableColumn[]): boolean =>
    mapping.columns.every((column) => column.optional || fileColumnFor(columns, column));
  // What the last file before the change had is not new, even if the mapping does not list it.
  const previous = [newest, ...earlier].findLast(isAsExpected) ?? [];
  const asKnown = ({ name, header }: TableColumn): TableColumn => {
    const column = mapping.columns.find((candidate) => fileColumnFor([{ name, header }], candidate));
    return column ? (fileColumnFor(newest, column) ?? { name: column.name, header }) : { name, header };
  };
  const declared = mapping.columns.map((column) => ({ name: column.name, header: column.displayName ?? column.name }));
  const expected = new Map([...previous, ...declared].map(asKnown).map((column) => [column.name, column]));
  const drift = findDrift([...expected.values()], newest);
  const isExpected = ({ name }: TableColumn): boolean =>
    mapping.columns.some((column) => column.name === name && !column.optional);
  const used = new Set(usedColumns(mapping).map((reference) => findColumn(mapping.columns, reference)?.name));
  return {
    renamed: drift.renamed.filter(({ from }) => isExpected(from)),
    added: drift.added,
    dropped: drift.dropped.filter((column) => isExpected(column) && used.has(column.name)),
  };
}

export const driftEdits = ({ renamed, added, dropped }: Drift<ColumnSummary>): MappingEdit[] => [
  ...renamed.map(
    ({ from, to }): MappingEdit => ({ op: 'rename_column', column: from.name, name: to.name, displayName: to.header }),
  ),
  ...dropped.map(({ name }): MappingEdit => ({ op: 'update_column', column: name, optional: true })),
  ...added.map((column): MappingEdit => ({ op: 'add_column', column: asMappingColumn(column) })),
];
