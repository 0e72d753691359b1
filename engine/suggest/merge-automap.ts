import { applyEdits } from '../model/apply-edits';
import { relationKey } from '../model/check-mapping';
import { own } from '../model/collections';
import { columnsIn, usedColumns } from '../model/column-uses';
import { actionOf, type MappedNode, type Mapping, nodeWithId, type Values } from '../model/mapping';
import type { MappingEdit } from '../model/mapping-edit';
import { findColumn, freeName } from '../model/names';
import { asMappingColumn, type ColumnSummary, fileColumnFor } from '../model/table';
import type { Automapped } from './automap';

/** Adds automap's findings to a mapping. What is mapped already is a person's choice, and stays. */
export function mergeAutomap(
  mapping: Mapping,
  found: Pick<Automapped, 'nodes' | 'relations'>,
  columns: readonly ColumnSummary[],
): Mapping {
  const knownAs = new Map(mapping.columns.map((column) => [fileColumnFor(columns, column)?.name, column.name]));
  const nameOf = (column: string): string => knownAs.get(column) ?? column;
  const columnsOf = (values: Values): string[] =>
    Object.values(values)
      .flatMap(columnsIn)
      .map((column) => findColumn(mapping.columns, column)?.name ?? column);
  const inUse = new Set(
    usedColumns({ ...mapping, vault: undefined }).map((column) => findColumn(mapping.columns, column)?.name ?? column),
  );
  const edits = columns
    .filter(({ name }) => !knownAs.has(name))
    .map((column): MappingEdit => ({ op: 'add_column', column: asMappingColumn(column) }));
  const additions = (values: Values, existing?: Values): [property: string, column: string][] =>
    Object.entries(values)
      .map(([property, { column = '' }]): [string, string] => [property, nameOf(column)])
      .filter(([property, column]) => !existing || (!own(existing, property) && !inUse.has(column)));

  const ids = new Map<string, string>();
  const isFree = (node: MappedNode): boolean => ![...ids.values()].includes(node.id);
  for (const node of found.nodes) {
    const alike = mapping.nodes.filter((other) => other.entity === node.entity && isFree(other));
    const wanted = columnsOf(node.properties).map(nameOf);
    const existing =
      alike.find((other) => columnsOf(other.properties).some((column) => wanted.includes(column))) ??
      alike.find(
        (other) =>
          actionOf(other) === actionOf(node) && (node === found.nodes[0] || columnsOf(other.properties).length === 0),
      );
    const id =
      existing?.id ??
      freeName(node.id, (taken) => nodeWithId(mapping, taken) !== undefined || [...ids.values()].includes(taken));
    ids.set(node.id, id);
    if (!existing)
      edits.push({ op: 'add_node', node: id, entity: node.entity, action: node.action, match: node.match });
    for (const [property, column] of additions(node.properties, existing?.properties))
      edits.push({ op: 'map_property', node: id, property, column });
  }
  for (const { relationship, from, to, properties } of found.relations) {
    const link = { relationship, from: ids.get(from) ?? from, to: ids.get(to) ?? to };
    const existing = mapping.relations.find((other) => relationKey(other) === relationKey(link));
    const isLinked = mapping.relations.some(
      (other) => [other.from, other.to].sort().join() === [link.from, link.to].sort().join(),
    );
    if (!existing && isLinked) continue;
    if (!existing) edits.push({ op: 'add_relation', ...link });
    for (const [property, column] of additions(properties, existing?.properties))
      edits.push({ op: 'map_relation_property', ...link, property, column });
  }
  return applyEdits(mapping, edits);
}
