import { inChunks, sum } from '../model/collections';
import { join, type Sql, sql } from './sql';
import { view } from './step';

const MOST_BRANCHES = 16;
const MOST_CHARACTERS = 200_000;

/** Trino refuses a query of over 150 stages or a million characters, so there each part is a step that can run by itself. */
function asPart(query: Sql): Sql {
  const rows = view(query);
  return rows.step.isShared ? sql`SELECT * FROM ${rows}` : query;
}

/** A long union is made of shorter ones, since a parser's depth limit would refuse a chain of a thousand. */
export function unionAll(queries: readonly Sql[]): Sql {
  if (queries.length > MOST_BRANCHES) return unionAll(inChunks(queries, MOST_BRANCHES).map(unionAll).map(asPart));
  const isLong = sum(queries.map(({ text }) => text.length)) > MOST_CHARACTERS;
  return join(
    queries.map((query) => sql`(${isLong ? asPart(query) : query})`),
    sql` UNION ALL `,
  );
}
