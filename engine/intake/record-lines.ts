// How records travel between DuckDB and a transformer: one a line, its items joined by a separator or, where an item
// holds a character that would break that, as a JSON array.
import { join, literal, type Sql, sql } from '../sql/sql';

export const SEPARATOR = '\x1f';

/** No line has it, so a CSV reader that is given it as the delimiter reads whole lines. */
export const NO_DELIMITER = '\x1e';

export const lineOf = (items: readonly Sql[]): Sql =>
  sql`CASE WHEN regexp_matches(concat(${join(items)}), ${literal(String.raw`[\x00\n\r\x1f]`)})
    THEN CAST(json_array(${join(items)}) AS VARCHAR) ELSE concat_ws(${literal(SEPARATOR)}, ${join(items)}) END`;

export const itemsOf = (line: Sql): Sql =>
  sql`CASE WHEN prefix(${line}, '[') THEN from_json(${line}, '["VARCHAR"]') ELSE string_split(${line}, ${literal(SEPARATOR)}) END`;

export const itemsIn = (line: string): string[] => (line.startsWith('[') ? JSON.parse(line) : line.split(SEPARATOR));

/** What the ids of a chunk's shapes start with. Each goes on with the shape's position in the chunk. */
export const shapePrefix = (chunk: number): string => `${chunk}.`;
