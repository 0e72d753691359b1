// Two versions' tables side by side, across renames and changes of type.
import type { Owner } from '../model/ontology';
import { counterparts } from '../model/ontology-ids';
import { TABLE_KINDS, type TableKind } from '../model/version';
import type { GraphColumn } from '../sql/graph-tables';
import { NULL, type Sql } from '../sql/sql';
import { displayText } from '../sql/write-value';
import { type GraphVersion, ONTOLOGY_LISTS, type OpenTable, openTable } from './version';

export type Side = 'before' | 'after';

export type Both<T> = Partial<Record<Side, T>>;

export interface TablePair extends Both<OpenTable> {
  kind: TableKind;
  /** As the later version has it, if it does. */
  name: string;
  /** Undefined when the key changed, so that no row has a counterpart. */
  identity?: Both<GraphColumn>[];
  values: Both<GraphColumn>[];
}

function paired<T extends { name: string }>(before: readonly T[], after: readonly T[]): Both<T>[] {
  const earlier = counterparts(before, after);
  const kept = new Set(earlier.values());
  return [
    ...after.map((one) => ({ before: earlier.get(one), after: one })),
    ...before.filter((one) => !kept.has(one)).map((one) => ({ before: one })),
  ];
}

function pairColumns(before: readonly GraphColumn[] = [], after: readonly GraphColumn[] = []): Both<GraphColumn>[] {
  const withNames = (columns: readonly GraphColumn[]): (GraphColumn & { id?: string })[] =>
    columns.map((column) => ({ ...column, id: column.property.id, name: column.property.name }));
  return paired(withNames(before), withNames(after));
}

/** Positional, because an edge's two ends may be one entity. */
function pairIdentity({ before, after }: Both<OpenTable>): Both<GraphColumn>[] | undefined {
  const [then, now] = [before?.columns.identity ?? [], after?.columns.identity ?? []];
  const isSame =
    then.length === now.length &&
    now.every((column, index) => pairColumns(then.slice(index, index + 1), [column])[0]?.before);
  return isSame ? now.map((column, index) => ({ before: then[index], after: column })) : undefined;
}

export function pairTables(before: GraphVersion | undefined, after: GraphVersion): TablePair[] {
  return TABLE_KINDS.flatMap((kind) =>
    paired<Owner>(before?.ontology[ONTOLOGY_LISTS[kind]] ?? [], after.ontology[ONTOLOGY_LISTS[kind]]).map((owners) => {
      const tables = {
        before: before && owners.before && openTable(before, kind, owners.before.name),
        after: owners.after && openTable(after, kind, owners.after.name),
      };
      return {
        ...tables,
        kind,
        name: (tables.after ?? tables.before)?.name ?? '',
        identity: pairIdentity(tables),
        values: pairColumns(tables.before?.columns.values, tables.after?.columns.values),
      };
    }),
  );
}

export const isRetyped = ({ before, after }: Both<GraphColumn>): boolean =>
  before !== undefined && after !== undefined && before.property.type !== after.property.type;

/** One side's column, in a form that compares with the other's. */
export function comparable(pair: Both<GraphColumn>, side: Side): Sql {
  const column = pair[side];
  if (!column) return NULL;
  return isRetyped(pair) ? displayText(column) : column.sql;
}
