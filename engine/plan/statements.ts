// What records say about nodes, edges or events, in one shape that all later steps share.
import type { Property } from '../model/ontology';
import { nullOf } from '../sql/dialect';
import { ROWS_PER_FEED } from '../sql/graph-tables';
import { aliased, all, FALSE, identifier, join, not, numbered, onlyIf, type Sql, sql, TRUE } from '../sql/sql';
import type { Table } from '../sql/step';
import type { MeasuredRecords } from './extent';
import type { Cell } from './formula-cells';

export interface Said {
  property: Property;
  column: string;
  value: Sql;
  /** A blank is said too; a cell that cannot be read is not. */
  isSaid: Sql;
}

/** How a statement keeps its node or edge alive. Where there is any `OWN` hold, `MENTION` counts for nothing. */
export const HOLDS = { NONE: 0, MENTION: 1, OWN: 2 } as const;

/** One node, relation or event of one feed. */
export interface Speaker {
  records: MeasuredRecords;
  /** The records, with the lookups that `identity` needs. */
  table: Table;
  /** The mapping's node, relation or event. Its speakers in all batches are a stream. */
  part: object;
  identity: Sql[];
  says: Said[];
  /** The cells to trace values to, where those are more than `says`. */
  traced?: Said[];
  /** Which records speak. */
  where: Sql;
  hold: (typeof HOLDS)[keyof typeof HOLDS];
  /** Whether what it says lapses with its range or snapshot. */
  expires: boolean;
  /** With the start, what a newer range replaces an older one by. */
  rangeKey?: Sql[];
  /** A key of the records that, if no two share it, no two statements share an identity. */
  ownKey?: Sql[];
}

interface ShapeValue {
  property: Property;
  value: Sql;
  /** The value's origin; NULL when nothing is said about it. */
  origin: Sql;
  isAlwaysSaid: boolean;
}

/**
 * Statements have `k0…` (identity), a `v` and an `o` column for each property that any of them speaks about, `at`,
 * `held_until`, `said_until`, `hold`, `delivery` (higher is newer), `origin` (the speaker and row; higher is later) and
 * `disagrees` (whether it was merged from rows with different values).
 */
export interface Shape {
  identity: Sql[];
  /** All of the table's properties, which number the columns. */
  properties: readonly Property[];
  values: ShapeValue[];
}

export const NO_TIME = nullOf('datetime');
export const NO_ORIGIN = sql`CAST(NULL AS BIGINT)`;

export const saidBy = ({ property, columnName, value, applies, isBad }: Cell): Said => ({
  property,
  value,
  column: columnName,
  isSaid: all([applies, not(isBad)]),
});

const saysOf = ({ says }: Speaker): Map<Property, Said> => new Map(says.map((said) => [said.property, said]));

export function shapeFor(identityCount: number, properties: readonly Property[], speakers: readonly Speaker[]): Shape {
  const spoken = speakers.map(saysOf);
  const values = properties.flatMap((property, index) =>
    spoken.some((says) => says.has(property))
      ? [
          {
            property,
            value: identifier(`v${index}`),
            origin: identifier(`o${index}`),
            isAlwaysSaid: spoken.every((says) => says.get(property)?.isSaid === TRUE),
          },
        ]
      : [],
  );
  return { identity: numbered('k', identityCount), properties, values };
}

type Bookkeeping = 'at' | 'held_until' | 'said_until' | 'hold' | 'delivery' | 'origin' | 'disagrees';

const BOOKKEEPING: Bookkeeping[] = ['at', 'held_until', 'said_until', 'hold', 'delivery', 'origin', 'disagrees'];

export interface Replacements extends Partial<Record<Bookkeeping, Sql>> {
  identity?: readonly Sql[];
  cellsOf?(value: ShapeValue): [value: Sql, origin: Sql];
}

/** A select list for statements: each column as it is, unless it is replaced. */
export function statementColumns(shape: Shape, replaced: Replacements = {}): Sql {
  return join([
    ...aliased(replaced.identity ?? shape.identity, 'k'),
    ...shape.values.flatMap((column) => {
      const [value, origin] = replaced.cellsOf?.(column) ?? [column.value, column.origin];
      return [sql`${value} AS ${column.value}`, sql`${origin} AS ${column.origin}`];
    }),
    ...BOOKKEEPING.map((name) => sql`${replaced[name] ?? identifier(name)} AS ${identifier(name)}`),
  ]);
}

export const unsaid = ({ property }: ShapeValue): [Sql, Sql] => [nullOf(property.type), NO_ORIGIN];

export const firstOriginOf = (speaker: number): Sql => sql`CAST(${speaker * ROWS_PER_FEED} AS BIGINT)`;

/** A select list over the speaker's records. `number` is the speaker's own, for the origins. */
export function spokenColumns(shape: Shape, speaker: Speaker, number: number, delivery: Sql): Sql {
  const { records, identity, hold, expires } = speaker;
  const says = saysOf(speaker);
  const origin = sql`${firstOriginOf(number)} + "row"`;
  const until = records.until ?? NO_TIME;
  return statementColumns(shape, {
    identity,
    cellsOf(column) {
      const said = says.get(column.property);
      return said ? [said.value, onlyIf(said.isSaid, origin)] : unsaid(column);
    },
    at: records.at,
    held_until: until,
    said_until: expires ? until : NO_TIME,
    hold: sql`${hold}`,
    delivery,
    origin,
    disagrees: FALSE,
  });
}

export const spoken = (shape: Shape, speaker: Speaker, number: number, delivery: Sql): Sql =>
  sql`SELECT ${spokenColumns(shape, speaker, number, delivery)} FROM ${speaker.table} WHERE ${speaker.where}`;
