import { otherProperties } from '../model/ontology';
import { nullOf } from '../sql/dialect';
import { aliased, join, numbered, sql, TRUE } from '../sql/sql';
import { stored } from '../sql/step';
import type { Expanded } from './expand';
import type { MeasuredRecords } from './extent';
import { compareFeeds } from './feeds';
import type { LookupTable } from './lookup-joins';
import { livingVersions } from './nodes';
import { applyOverrides } from './override';
import { NO_TIME } from './statements';

/** Each lookup's timeline, built as for nodes. `parts` are those of the lookup mappings. */
export function planLookups({ ontology, lookups }: Expanded, parts: readonly MeasuredRecords[]): LookupTable[] {
  const filled = parts.filter(({ extent }) => extent.rows > 0).sort((a, b) => compareFeeds(a.feed, b.feed));
  const kept = applyOverrides(filled).flatMap((result) => result.kept ?? []);
  return [...lookups].map(([name, { entity, members, isStatic }]) => {
    const properties = otherProperties(entity);
    const own = kept.filter(({ feed }) => members.includes(feed.mapping));
    const { versions } =
      livingVersions(entity, { ontology, parts: own, erased: new Map(), comparesFrom: Number.POSITIVE_INFINITY }, []) ??
      {};
    const unknown = [
      ...aliased([nullOf('text')], 'k'),
      ...aliased(
        properties.map(({ type }) => nullOf(type)),
        'v',
      ),
    ];
    const rows = versions
      ? sql`SELECT ${join([sql`k0`, ...numbered('v', properties.length)])}, valid_from, valid_to FROM ${versions} WHERE ${isStatic ? sql`valid_to IS NULL` : TRUE}`
      : sql`SELECT ${join(unknown)}, ${NO_TIME} AS valid_from, ${NO_TIME} AS valid_to WHERE FALSE`;
    return { name, isStatic, properties, rows: stored(rows, properties.length) };
  });
}
