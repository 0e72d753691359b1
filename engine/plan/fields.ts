// What a feed reads from each record, and as which type.
import { distinct } from '../model/collections';
import type { Value, Values } from '../model/mapping';
import { mustFind, namesOf, type Ontology, type Owner, type Property } from '../model/ontology';
import { ROLE_NAMES, type Role, roleValue } from '../model/roles';
import type { StagedColumn } from '../model/table';
import { columnsReadBy } from './feed-formulas';
import { columnIn, type Feed } from './feeds';

/** A file's column, or a formula. */
export interface Input {
  /** For rejects and provenance: the names of the columns that it reads. */
  columnName: string;
  column?: StagedColumn;
  formula?: string;
}

export interface Field extends Input {
  property: Property;
  /** For a log's value: the records that it is read from are about this one of `logged`. */
  attribute?: number;
}

export const columnInput = (column: StagedColumn): Input => ({ column, columnName: column.name });

/** Undefined only for an optional column that the file lacks. */
export function inputFor(feed: Feed, { column: reference = '', formula }: Value): Input | undefined {
  if (formula !== undefined)
    return {
      formula,
      columnName: distinct(namesOf(columnsReadBy(feed, formula).map(({ column }) => column))).join(', '),
    };
  const column = columnIn(feed, reference);
  return column && columnInput(column);
}

export function roleInput(feed: Feed, role: Role): Input | undefined {
  const value = roleValue(feed.mapping, role);
  return value && inputFor(feed, value);
}

export function fieldsFor(feed: Feed, values: Values, properties: readonly Property[]): Field[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const input = inputFor(feed, value);
    return input ? [{ ...input, property: mustFind(properties, name) }] : [];
  });
}

export function loggedFields(feed: Feed): Field[] {
  const input = roleInput(feed, 'log.value');
  return input ? feed.logged.map((property, attribute) => ({ ...input, property, attribute })) : [];
}

const TIME_ROLES = ['eventDate', 'validUntil', 'timestampColumn'] as const;

export function timeField(feed: Feed, role: (typeof TIME_ROLES)[number]): Field | undefined {
  const input = roleInput(feed, role);
  return input && { ...input, property: { name: ROLE_NAMES[role], type: 'datetime' } };
}

export function fieldsOf(feed: Feed, { entities, relationships, events }: Ontology): Field[] {
  const { mapping } = feed;
  const of = (values: Values, owners: readonly Owner[], name: string): Field[] =>
    fieldsFor(feed, values, mustFind(owners, name).properties);
  return [
    ...mapping.nodes.flatMap(({ properties, entity }) => of(properties, entities, entity)),
    ...mapping.relations.flatMap(({ properties, relationship }) => of(properties, relationships, relationship)),
    ...mapping.events.flatMap(({ properties, event }) => of(properties, events, event)),
    ...loggedFields(feed),
    ...TIME_ROLES.flatMap((role) => timeField(feed, role) ?? []),
  ];
}

export type ColumnField = Field & { column: StagedColumn };

export const operandField = ({ column, type }: ReturnType<typeof columnsReadBy>[number]): ColumnField => ({
  column,
  columnName: column.name,
  property: { name: column.name, type },
});

/** The fields that are columns, and the columns that the others and the filter read. */
export function columnFieldsOf(feed: Feed, ontology: Ontology): ColumnField[] {
  const fields = fieldsOf(feed, ontology);
  const formulas = distinct([...fields.map(({ formula }) => formula), feed.mapping.filter]);
  return [
    ...fields.filter((field): field is ColumnField => field.column !== undefined),
    ...formulas.flatMap((formula) => columnsReadBy(feed, formula ?? '').map(operandField)),
  ];
}
