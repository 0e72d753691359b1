// An edit becomes a newer statement of its filled cells, with the date and the expiry of the record that it finds.

import { all, equalPairs, join, qualified, type Sql, sql, TRUE } from '../sql/sql';
import { type Table, table } from '../sql/step';
import { unionAll } from '../sql/union';
import { statementColumns } from './statements';
import { allSpoken, type Forum } from './streams';
import type { Topic } from './topic';

/** The records that edits may find, by the first `keyCount` columns of their identity. */
export interface Anchors {
  rows: Sql[];
  keyCount: number;
}

export function anchoredEdits(forum: Forum, { rows, keyCount }: Anchors): Table {
  const { shape, editors } = forum;
  const key = shape.identity.slice(0, keyCount);
  const anchors = unionAll(rows.map((part) => sql`SELECT ${join(key)}, "at", said_until, delivery FROM ${part}`));
  const queries = [...Map.groupBy(editors, ({ records }) => records.isDated)].map(([isDated, speakers]) => {
    const finds = all([
      equalPairs(qualified(sql`e`, key), qualified(sql`a`, key)),
      sql`a.delivery < e.delivery`,
      isDated ? sql`a."at" = e."at"` : TRUE,
    ]);
    return sql`SELECT ${statementColumns(shape, { at: sql`found_at`, said_until: sql`found_until` })} FROM (
        SELECT e.*, a."at" AS found_at, a.said_until AS found_until,
          row_number() OVER (PARTITION BY e.origin ORDER BY a."at" DESC, a.said_until DESC NULLS FIRST) AS place
        FROM ${allSpoken(forum, speakers)} e JOIN (${anchors}) a ON ${finds}) WHERE place = 1`;
  });
  return table(unionAll(queries));
}

/** For a topic whose edits find its own statements. */
export const ownAnchors =
  ({ identityCount }: Topic) =>
  (left: Table): Anchors => ({ rows: [left], keyCount: identityCount });
