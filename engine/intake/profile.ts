import { LIMITS } from '../model/limits';
import type { ColumnType } from '../model/mapping';
import { mustFind, type PropertyType } from '../model/ontology';
import { DAY_NUMBER, type SourceSettings } from '../model/source';
import type { ColumnProfile, KeyFacts, StagedTable, TableProfile } from '../model/table';
import type { Engine } from '../run/engine';
import type { Session } from '../run/session';
import { matches } from '../sql/cell';
import { hashOf } from '../sql/dialect';
import { readNumber } from '../sql/read-number';
import { hasTimeOfDay, readDate } from '../sql/read-time';
import { isUnknownWord, readBoolean } from '../sql/read-value';
import { isErrorCell } from '../sql/spreadsheet-cells';
import { all, join, known, type Sql, sql } from '../sql/sql';
import { cellText, stagedRecords } from '../sql/staged';
import { table } from '../sql/step';

const SAMPLED_ROWS = 1_000;
const SAMPLED_CELLS = 50_000;
const TYPED_VALUES = 100;
const COMMON_VALUES = 50;
const LONGEST_VALUE = 200;
/** A column keeps its type despite this share of cells that do not read as it. */
const STRAY_SHARE = 0.1;
const LEAST_ROWS_FOR_FLAG = 8;

type Shape = 'bit' | 'boolean' | 'number' | 'dayNumber' | 'date' | 'datetime' | 'email' | 'url' | 'code' | 'text';

/** The same readers as a load uses, so that a guessed type is one that the cells can be read as. */
function shapeOf(cell: Sql): Sql {
  const either = (first: Sql, second: Sql): Sql => sql`coalesce(${first}, ${second}) IS NOT NULL`;
  return sql`CASE
    WHEN ${cell} IN ('0', '1') THEN 'bit'
    WHEN ${readBoolean(cell)} IS NOT NULL THEN 'boolean'
    WHEN ${matches(cell, String.raw`0\d+|\+\d{7,}|\d{16,}|\d+[eE]\d+`)} THEN 'code'
    WHEN ${matches(cell, DAY_NUMBER)} THEN 'dayNumber'
    WHEN ${matches(cell, String.raw`-?\d+(?:\.\d+)?`)} THEN 'number'
    WHEN ${matches(cell, String.raw`[^@\s]+@[^@\s]+\.[^@\s]+`)} THEN 'email'
    WHEN ${matches(cell, String.raw`(?i)https?://\S+`)} THEN 'url'
    WHEN strlen(${cell}) > 48 OR NOT ${matches(cell, String.raw`[^\d]{0,24}\d.*`)} OR ${matches(cell, String.raw`\pL+[-_]?\d+`)} THEN 'text'
    WHEN ${either(readNumber(cell, '.'), readNumber(cell, ','))} THEN 'number'
    WHEN ${either(readDate(cell, 'dmy'), readDate(cell, 'mdy'))} THEN CASE WHEN ${hasTimeOfDay(cell)} THEN 'datetime' ELSE 'date' END
    ELSE 'text' END`;
}

function typesOf(shapes: readonly Shape[], filled: number): { type: ColumnType; valueType: PropertyType } {
  const count = (...wanted: Shape[]): number => shapes.filter((shape) => wanted.includes(shape)).length;
  const mostly = (...wanted: Shape[]): boolean =>
    shapes.length > 0 && count(...wanted) >= shapes.length * (1 - STRAY_SHARE);
  if (mostly('boolean', 'bit') && (count('boolean') > 0 || (count('bit') === 2 && filled >= LEAST_ROWS_FOR_FLAG))) {
    return { type: 'boolean', valueType: 'boolean' };
  }
  if (mostly('number', 'dayNumber', 'bit') && count('code') === 0) return { type: 'number', valueType: 'number' };
  // As text, a day number among dates would load unnoticed.
  if (mostly('date', 'datetime', 'dayNumber') && count('date', 'datetime'))
    return { type: 'date', valueType: count('datetime') ? 'datetime' : 'date' };
  return { type: mostly('email') ? 'email' : mostly('url') ? 'url' : 'text', valueType: 'text' };
}

interface ColumnCounts {
  position: number;
  filled: number;
  distinct: number;
  samples: string[];
}

/** The filled cells of the first rows, one a row. */
function sampleOf(staged: StagedTable, settings: SourceSettings): { sampledRows: number; values: Sql } {
  const cells = staged.columns.map((column) => cellText(staged, column, settings));
  const sampledRows = Math.min(
    staged.rowCount,
    SAMPLED_ROWS,
    Math.max(Math.floor(SAMPLED_CELLS / cells.length), TYPED_VALUES),
  );
  const values = table(sql`SELECT * FROM (
      SELECT "row", unnest(range(${cells.length})) AS position, unnest([${join(cells)}]) AS cell
      FROM (FROM ${stagedRecords(staged)} LIMIT ${sampledRows}))
    WHERE cell IS NOT NULL`);
  return { sampledRows, values };
}

/** Describes each column from the table's first rows. */
export async function profileTable(
  session: Session,
  staged: StagedTable,
  settings: SourceSettings,
): Promise<TableProfile> {
  const { sampledRows, values } = sampleOf(staged, settings);
  const counts = await session.rows<ColumnCounts>(sql`
    SELECT position, count(*) AS filled, count(DISTINCT cell) AS "distinct",
      arg_min(left(cell, ${LIMITS.sampleLength}), "row", ${LIMITS.samples}) AS samples
    FROM ${values} GROUP BY position`);
  const shapes = await session.rows<{ position: number; shapes: Shape[] }>(sql`
    SELECT position, list(${shapeOf(sql`cell`)}) AS shapes FROM (
      SELECT position, unnest(arg_min(cell, hash(cell), ${TYPED_VALUES})) AS cell
      FROM (SELECT DISTINCT position, cell FROM ${values} WHERE NOT ${isUnknownWord(sql`cell`)} AND NOT ${isErrorCell(sql`cell`)}) GROUP BY position)
    GROUP BY position`);

  const countsAt = new Map(counts.map((found) => [found.position, found]));
  const shapesAt = new Map(shapes.map((found) => [found.position, found.shapes]));
  const columns = staged.columns.map(({ header, name }, position): ColumnProfile => {
    const { filled = 0, distinct = 0, samples = [] } = countsAt.get(position) ?? {};
    return { header, name, ...typesOf(shapesAt.get(position) ?? [], filled), samples, filled, distinct };
  });
  return { rowCount: staged.rowCount, sampledRows, columns };
}

/** For each file's facts: a query for a hash of the given columns in each record. */
const hashesOf = new WeakMap<KeyFacts, (columns: string[]) => Sql>();

function keyFacts(engine: Engine, staged: StagedTable, settings: SourceSettings): KeyFacts {
  const text = (name: string): Sql => cellText(staged, mustFind(staged.columns, name), settings);
  const records = stagedRecords(staged);
  const share = (query: Sql): Promise<number> =>
    engine.read(async (session) => (await session.value<number | null>(query)) || 0);
  const hashes = (columns: string[]): Sql => sql`SELECT ${hashOf(columns.map(text))} AS hash FROM ${records}`;
  const facts: KeyFacts = {
    uniqueness: (columns) =>
      share(sql`SELECT count(DISTINCT ${hashOf(columns.map(text))}) FILTER (${all(columns.slice(0, 1).map(text).map(known))}) / count(*)
        FROM ${records}`),
    overlap: (column, within) =>
      share(sql`SELECT avg(CAST(coalesce(cell IN (SELECT ${text(within)} FROM ${records}), FALSE) AS INTEGER))
        FROM (SELECT ${text(column)} AS cell FROM ${records} WHERE ${known(text(column))} LIMIT ${SAMPLED_ROWS})`),
    async commonValues() {
      const rows = await engine.read((session) =>
        session.rows<{ position: number; cells: string[] }>(sql`
          SELECT position, list(cell ORDER BY times DESC, first)[:${COMMON_VALUES}] AS cells FROM (
            SELECT position, left(cell, ${LONGEST_VALUE}) AS cell, count(*) AS times, min("row") AS first
            FROM ${sampleOf(staged, settings).values} GROUP BY ALL)
          GROUP BY position`),
      );
      return new Map(rows.map(({ position, cells }) => [staged.columns[position]?.name ?? '', cells]));
    },
    foundIn: (columns, other, theirs) =>
      share(
        sql`SELECT avg(CAST(hash IN (${(hashesOf.get(other) as typeof hashes)(theirs)}) AS INTEGER)) FROM (${hashes(columns)})`,
      ),
  };
  hashesOf.set(facts, hashes);
  return facts;
}

/** All that automap and the ontology drafter may know about a table. */
export async function studyTable(
  engine: Engine,
  staged: StagedTable,
  settings: SourceSettings = {},
): Promise<{ profile: TableProfile; facts: KeyFacts }> {
  return {
    profile: await engine.read((session) => profileTable(session, staged, settings)),
    facts: keyFacts(engine, staged, settings),
  };
}
