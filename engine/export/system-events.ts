// Each start and end of a node's life is an event. They follow from the node's versions, so they are not stored.

import { isThereAt, openTable } from '../query/version';
import { type GraphColumn, sqlOf } from '../sql/graph-tables';
import { join, type Sql, sql } from '../sql/sql';
import { table, view } from '../sql/step';
import type { Excerpt } from './excerpt';

const SYSTEM_EVENTS = ['system.conception', 'system.termination'] as const;

/** The key columns and `_at` of each kind, in the order of `SYSTEM_EVENTS`. */
function systemEventsOf(nodes: Sql, identity: readonly GraphColumn[]): [births: Sql, ends: Sql] {
  const key = join(sqlOf(identity));
  const window = sql`(PARTITION BY ${key} ORDER BY _valid_from)`;
  const bounds = table(sql`SELECT ${key},
      nullif(_valid_from, lag(_valid_to) OVER ${window}) AS _valid_from, nullif(_valid_to, lead(_valid_from) OVER ${window}) AS _valid_to
    FROM (SELECT ${key}, _valid_from, _valid_to FROM ${nodes})`);
  const test = sql`SELECT count(_valid_to) = 0 FROM ${nodes}`;
  const [births, ends] = [sql`SELECT ${key}, _valid_from AS _at`, sql`SELECT ${key}, _valid_to AS _at`];
  return [
    view({
      test,
      shortcut: sql`${births} FROM ${nodes}`,
      otherwise: sql`${births} FROM ${bounds} WHERE _valid_from IS NOT NULL`,
    }),
    view({
      test,
      shortcut: sql`${ends} FROM ${nodes} WHERE FALSE`,
      otherwise: sql`${ends} FROM ${bounds} WHERE _valid_to IS NOT NULL`,
    }),
  ];
}

export interface SystemEvents {
  name: string;
  entity: string;
  identity: GraphColumn[];
  rows: Sql;
}

export const systemEventsIn = (excerpt: Excerpt): SystemEvents[] =>
  excerpt.manifest.nodes.flatMap(({ name: entity }) => {
    const { rows: versions, columns } = openTable(excerpt, 'nodes', entity);
    return systemEventsOf(versions, columns.identity).map((rows, kind) => ({
      name: SYSTEM_EVENTS[kind] as string,
      entity,
      identity: columns.identity,
      rows: excerpt.asOf ? sql`${rows} WHERE ${isThereAt('events', excerpt.asOf)}` : rows,
    }));
  });
