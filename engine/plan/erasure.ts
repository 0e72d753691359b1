// Lists of deleted subjects.

import { LIMITS } from '../model/limits';
import { byNormalisedName, normaliseName } from '../model/names';
import { type Entity, named, namesOf, type Ontology } from '../model/ontology';
import { Refusal } from '../model/refusal';
import { didYouMean, quoted } from '../model/wording';
import { isOneOf, trimmed } from '../sql/cell';
import { identityOf } from '../sql/graph-tables';
import { isJsonArray, readLoneValue } from '../sql/read-value';
import { aliased, all, join, known, literal, not, numbered, onlyIf, type Sql, sql, unknown } from '../sql/sql';
import { stored, type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import { type Check, failures } from './check';
import type { Feed } from './feeds';
import { roleInput } from './fields';

import { applyFilter, roleText, selectedRows } from './select';

export interface ErasureList {
  feed: Feed;
  /** The entity column's distinct cells. */
  entityNames: string[];
}

const NO_TEXT = sql`CAST(NULL AS VARCHAR)`;

const linesOf = (feed: Feed): Table =>
  view(sql`SELECT "row", ${roleText(feed, 'subjects.entity') ?? NO_TEXT} AS entity, ${roleText(feed, 'subjects.key') ?? NO_TEXT} AS key
    FROM ${applyFilter(feed, selectedRows(feed)).rows}`);

/** More than any ontology has, so a column of something else is refused without being read whole. */
const MOST_NAMES = 10_000;

export const entityNamesQuery = (feed: Feed): Table =>
  stored(
    sql`SELECT DISTINCT entity AS name FROM ${linesOf(feed)} WHERE entity IS NOT NULL ORDER BY 1 LIMIT ${MOST_NAMES}`,
  );

/** Only the newest batch counts. */
export const isNewestList = (feed: Feed, feeds: readonly Feed[]): boolean =>
  !feeds.some(({ mapping, file }) => mapping === feed.mapping && file.snapshotTime > feed.file.snapshotTime);

function entityCalled(name: string, { feed }: ErasureList, { entities }: Ontology): Entity | undefined {
  const entity = named(entities, name) ?? byNormalisedName(entities).get(normaliseName(name));
  // Nobody can mend a deleted list, and an entity that is gone has no nodes to delete.
  if (entity || feed.frozenAs !== undefined) return entity;
  throw new Refusal(
    `${feed.file.name} lists deleted subjects of ${quoted(name.slice(0, LIMITS.sampleLength))}, and the ontology has no such entity.${didYouMean(name, namesOf(entities))}`,
    'bad_cell',
  );
}

function keyOf(entity: Entity, { source }: Feed): Sql[] {
  const parts = identityOf(entity);
  const text = sql`key`;
  const isWhole = sql`CASE WHEN ${isJsonArray(text)} THEN json_array_length(${text}) = ${parts.length} END`;
  return parts.map((property, index) => {
    const item = onlyIf(isWhole, trimmed(sql`json_extract_string(${text}, ${literal(`$[${index}]`)})`));
    return readLoneValue(parts.length === 1 ? text : item, property, source.settings);
  });
}

export interface Erasure {
  erased: Map<Entity, Table>;
  rejectsOf: Map<Feed, Sql[]>;
}

export function planErasure(lists: readonly ErasureList[], ontology: Ontology): Erasure {
  const keys: { entity: Entity; rows: Sql }[] = [];
  const rejectsOf = new Map<Feed, Sql[]>();
  for (const list of lists) {
    const { feed, entityNames } = list;
    const check = (role: 'entity' | 'key', code: Check['code'], fails: Sql, message: string): Check => ({
      fails,
      code,
      message,
      column: roleInput(feed, `subjects.${role}`)?.columnName ?? '',
      value: role === 'key' ? sql`key` : sql`entity`,
      losesRow: true,
    });
    const blanks = [
      check('entity', 'missing_key', unknown(sql`entity`), 'The entity is blank, so nothing is deleted.'),
      check('key', 'missing_key', unknown(sql`key`), 'The key is blank, so nothing is deleted.'),
    ];
    const rejects = failures(blanks, linesOf(feed));
    for (const [entity, names] of Map.groupBy(entityNames, (name) => entityCalled(name, list, ontology))) {
      if (!entity) continue;
      const key = numbered('k', identityOf(entity).length);
      const lines = stored(sql`SELECT "row", key, ${join(aliased(keyOf(entity, feed), 'k'))} FROM ${linesOf(feed)}
        WHERE ${isOneOf(sql`entity`, names)} AND key IS NOT NULL`);
      const isRead = all(key.map(known));
      const form = key.length > 1 ? `: a JSON array of its ${key.length} parts` : '';
      keys.push({ entity, rows: sql`SELECT ${join(key)} FROM ${lines} WHERE ${isRead}` });
      rejects.push(
        ...failures([check('key', 'bad_value', not(isRead), `This needs a key of ${entity.name}${form}.`)], lines),
      );
    }
    rejectsOf.set(feed, rejects);
  }
  const byEntity = [...Map.groupBy(keys, ({ entity }) => entity)];
  return {
    rejectsOf,
    erased: new Map(byEntity.map(([entity, own]) => [entity, table(unionAll(own.map(({ rows }) => rows)))])),
  };
}
