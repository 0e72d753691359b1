// What records say about nodes or edges, in one shape that a timeline can be built from.
import { distinct } from '../model/collections';
import type { Property } from '../model/ontology';
import type { FeedLabel } from '../model/version';
import { nullOf } from '../sql/dialect';
import { ROWS_PER_FEED } from '../sql/graph-tables';
import { aliased, FALSE, join, literal, not, type Sql, sql, TRUE, timestamp, unionAll } from '../sql/sql';
import { type Table, view } from '../sql/step';
import { deliveryOf, labelOf } from './feeds';
import type { Cell, Records } from './records';

/** One node or relation of one feed. */
export interface Speaker {
  records: Records;
  identity: Sql[];
  cells: Cell[];
  /** Which records speak. */
  where: Sql;
  givesLife: boolean;
  /** The record's node that has one version at a time, where no lookup is needed to know its key. */
  ownKey?: { key: Sql[]; table: Table };
}

export interface Statements {
  /**
   * Has `k0…` (identity), `v0…` (values), `s0…` (whether each value is spoken about), `at`, `life`, `delivery`
   * (higher is newer) and `origin` (the feed and row; higher is later).
   */
  table: Table;
  feeds: FeedLabel[];
  identityCount: number;
  /** For each value: whether every statement speaks about it, or none does. */
  values: { isAlwaysSaid: boolean; isNeverSaid: boolean; property: Property }[];
  deliveryCount: number;
  /** Whether two deliveries have one date. */
  sharesDates: boolean;
  allGiveLife: boolean;
  /** Set when one speaker with an `ownKey` says it all. */
  ownKey?: Speaker['ownKey'];
}

/** `speakers` are oldest first, and at least one. */
export function collectStatements(speakers: readonly Speaker[], properties: readonly Property[]): Statements {
  const feeds = speakers.map(({ records }) => records.feed);
  const deliveries = distinct(feeds.map(deliveryOf));
  const spoken = speakers.map(({ cells }) => {
    const cellFor = new Map(cells.map((cell) => [cell.property, cell]));
    return properties.map((property) => {
      const cell = cellFor.get(property);
      return cell ? { value: cell.value, isSaid: not(cell.isBad) } : { value: nullOf(property.type), isSaid: FALSE };
    });
  });
  const queries = speakers.map(({ records, identity, where, givesLife }, index) => {
    const said = spoken[index] ?? [];
    return sql`SELECT ${join([
      ...aliased(identity, 'k'),
      ...aliased(
        said.map(({ value }) => value),
        'v',
      ),
      ...aliased(
        said.map(({ isSaid }) => isSaid),
        's',
      ),
      sql`${timestamp(records.feed.file.snapshotTime)} AS "at"`,
      sql`${literal(givesLife)} AS life`,
      sql`${deliveries.indexOf(deliveryOf(records.feed))} AS delivery`,
      sql`CAST(${index * ROWS_PER_FEED} AS BIGINT) + "row" AS origin`,
    ])} FROM ${records.table} WHERE ${where}`;
  });
  return {
    table: view(unionAll(queries)),
    feeds: feeds.map(labelOf),
    identityCount: speakers[0]?.identity.length ?? 0,
    values: properties.map((property, index) => ({
      property,
      isAlwaysSaid: spoken.every((said) => said[index]?.isSaid === TRUE),
      isNeverSaid: spoken.every((said) => said[index]?.isSaid === FALSE),
    })),
    deliveryCount: deliveries.length,
    sharesDates: distinct(feeds.map(({ file }) => file.snapshotTime)).length < deliveries.length,
    ownKey: speakers.length === 1 ? speakers[0]?.ownKey : undefined,
    allGiveLife: speakers.every(({ givesLife }) => givesLife),
  };
}
