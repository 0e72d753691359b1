import { distinctBy } from '../model/collections';
import type { EventType, Relationship } from '../model/ontology';
import type { Session } from '../run/session';
import { edgeColumns, type GraphColumn, sqlOf } from '../sql/graph-tables';
import { join, sql } from '../sql/sql';
import { isoTime } from '../sql/write-value';
import { labelsFor } from './graph';
import {
  BEGAN,
  type Cells,
  type GraphVersion,
  hasKey,
  type OpenTable,
  type Origin,
  openTable,
  originsOf,
  rowsWithKey,
  textList,
  traced,
} from './version';

export interface TimelineValue {
  property: string;
  /** Absent where the value is not a change. */
  before?: string | null;
  value: string | null;
  origin?: Origin;
}

export interface TimelineEntry {
  at: string;
  what: 'starts' | 'changes' | 'ends' | 'happens';
  /** The relationship or event, where the entry is not about the node itself. */
  name?: string;
  end?: { entity: string; key: string[]; label: string };
  values: TimelineValue[];
  origin?: Origin;
}

interface VersionRow {
  at: string;
  until: string | null;
  /** The values of the version that this one follows without a gap. */
  before: Cells | null;
  isFollowed: boolean;
  far: string[];
  cells: Cells;
  origins: (number | null)[];
  began: number;
}

function valuesOf(
  table: OpenTable,
  { cells, origins, before }: Pick<VersionRow, 'cells' | 'origins' | 'before'>,
): TimelineValue[] {
  return table.columns.properties.flatMap(({ property: { name } }, index) => {
    const value = cells[index] ?? null;
    if (value === (before?.[index] ?? null)) return [];
    return [
      {
        property: name,
        value,
        before: before ? before[index] : undefined,
        origin: traced(table, origins[index], name),
      },
    ];
  });
}

/** The newest entries of the versions whose `near` columns hold the key. */
async function versionEntries(
  session: Session,
  table: OpenTable,
  [near, far]: [readonly GraphColumn[], readonly GraphColumn[]],
  key: readonly string[],
  limit: number,
): Promise<(TimelineEntry & { far: string[] })[]> {
  const { columns } = table;
  const window = sql`(PARTITION BY ${join(sqlOf(columns.identity))} ORDER BY _valid_from)`;
  const versions = await session.rows<VersionRow>(sql`
    SELECT ${isoTime(sql`_valid_from`)} AS "at", ${isoTime(sql`_valid_to`)} AS until, ${textList(far)} AS far,
      ${textList(columns.properties)} AS cells, ${originsOf(columns)} AS origins, ${BEGAN} AS began,
      CASE WHEN lag(_valid_to) OVER ${window} = _valid_from THEN lag(${textList(columns.properties)}) OVER ${window} END AS before,
      coalesce(lead(_valid_from) OVER ${window} = _valid_to, FALSE) AS "isFollowed"
    FROM ${rowsWithKey(table, near, key)} ORDER BY coalesce(_valid_to, _valid_from) DESC, _valid_from DESC LIMIT ${limit * 2}`);
  return versions.flatMap((version) => [
    ...(version.until && !version.isFollowed
      ? [{ at: version.until, what: 'ends' as const, values: [], far: version.far }]
      : []),
    {
      at: version.at,
      what: version.before ? ('changes' as const) : ('starts' as const),
      values: valuesOf(table, version),
      origin: traced(table, version.began),
      far: version.far,
    },
  ]);
}

export async function edgeEntries(
  session: Session,
  version: GraphVersion,
  relationship: Relationship,
  key: readonly string[],
  limit: number,
): Promise<TimelineEntry[]> {
  const { name, to: entity } = relationship;
  const { from, to } = edgeColumns(relationship, version.ontology);
  const entries = await versionEntries(session, openTable(version, 'edges', name), [from, to], key, limit);
  const ends = distinctBy(
    entries.map(({ far }) => far),
    JSON.stringify,
  );
  const labelFor = await labelsFor(session, version, entity, ends);
  return entries.map(({ far, ...entry }) => ({ ...entry, name, end: { entity, key: far, label: labelFor(far) } }));
}

async function eventEntries(
  session: Session,
  version: GraphVersion,
  { name }: EventType,
  key: readonly string[],
  limit: number,
): Promise<TimelineEntry[]> {
  const table = openTable(version, 'events', name);
  const { columns, rows } = table;
  const events = await session.rows<Pick<VersionRow, 'at' | 'cells' | 'origins' | 'began'>>(sql`
    SELECT ${isoTime(sql`_at`)} AS "at", ${textList(columns.properties)} AS cells, ${originsOf(columns)} AS origins, ${BEGAN} AS began
    FROM ${rows} WHERE ${hasKey(columns.identity, key)} ORDER BY _at DESC, _feed, _row LIMIT ${limit}`);
  return events.map((event) => ({
    at: event.at,
    what: 'happens',
    name,
    values: valuesOf(table, { ...event, before: null }),
    origin: traced(table, event.began),
  }));
}

/** The node's own versions and its events, up to `limit` of each. */
export async function ownEntries(
  session: Session,
  version: GraphVersion,
  entity: string,
  key: readonly string[],
  limit: number,
): Promise<TimelineEntry[]> {
  const nodes = openTable(version, 'nodes', entity);
  const own = await versionEntries(session, nodes, [nodes.columns.identity, []], key, limit);
  const entries: TimelineEntry[] = own.map(({ far: _, ...entry }) => entry);
  for (const event of version.ontology.events.filter(({ subject }) => subject === entity))
    entries.push(...(await eventEntries(session, version, event, key, limit)));
  return entries;
}
