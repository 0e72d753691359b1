// Where mappings say that a row is about the subject, or refers to it. Keys are read by a load's own steps.

import { distinct, own } from '../model/collections';
import type { Subject } from '../model/erasure';
import { addFrozen } from '../model/freeze';
import { isLookup, lookupsUsedBy } from '../model/lookups';
import { actionOf, isEnabled, type MappedNode, type Mapping, type Value } from '../model/mapping';
import type { Ontology } from '../model/ontology';
import { type Entity, keyProperties, named, namesOf } from '../model/ontology';
import type { Project } from '../model/project';
import { Refusal } from '../model/refusal';
import { counted, listed, quoted } from '../model/wording';
import { expand } from '../plan/expand';
import { columnsReadBy } from '../plan/feed-formulas';
import { columnIn, type Feed, feedsOf } from '../plan/feeds';
import { type RecordNode, subjectOf } from '../plan/record-nodes';
import type { Session } from '../run/session';
import { surveyFeeds } from '../run/survey';
import { readLoneValue } from '../sql/read-value';
import { all, any, equalPairs, FALSE, join, known, literal, not, type Sql, sql, TRUE } from '../sql/sql';
import { cellAt, stagedRecords, stagedRows } from '../sql/staged';
import { table } from '../sql/step';
import { unionAll } from '../sql/union';
import { cellMarks, type ErasableFile, rowMarks } from './marks';

/** A node of the subject's entity, and the properties by which it is to be read. */
interface Probe {
  mapping: Mapping;
  node: MappedNode;
  /** By its `key`; by the property that it is a `match` on; or to learn the subject's `value` of such a property. */
  role: 'key' | 'match' | 'value';
  property?: string;
}

function entityOf({ ontology }: Project, subject: Subject): Entity & { key: string[] } {
  const entity = named(ontology.entities, subject.entity);
  const key = entity?.key ?? [];
  if (!entity || key.length === 0)
    throw new Refusal(`The ontology has no entity ${quoted(subject.entity)} with a key.`);
  if (key.length !== subject.key.length)
    throw new Refusal(`The key of ${entity.name} has ${counted(key.length, 'part')}: ${listed(key)}.`);
  return { ...entity, key };
}

function probesOf(mappings: readonly Mapping[], { name, key, properties }: Entity & { key: string[] }): Probe[] {
  const nodes = mappings.flatMap((mapping) =>
    mapping.nodes.filter(({ entity }) => entity === name).map((node) => ({ mapping, node })),
  );
  const matchedOn = ({ match, ...node }: MappedNode): string | undefined =>
    actionOf(node) === 'match' && match && named(properties, match.property) && own(node.properties, match.property)
      ? match.property
      : undefined;
  const sought = distinct(nodes.flatMap(({ node }) => matchedOn(node) ?? []));
  return nodes.flatMap((found): Probe[] => {
    const property = matchedOn(found.node);
    const hasKey = key.every((part) => own(found.node.properties, part));
    return [
      ...(property ? [{ ...found, role: 'match' as const, property }] : []),
      ...(hasKey ? [{ ...found, role: 'key' as const }] : []),
      ...sought
        .filter((one) => hasKey && own(found.node.properties, one))
        .map((one) => ({ ...found, role: 'value' as const, property: one })),
    ];
  });
}

/** The probe as a mapping of one node. A row that it filters out may be somebody else's, so that is left to be asked about. */
function asMapping({ mapping, node, role, property }: Probe, key: readonly string[]): Mapping {
  const names = [...(role === 'match' ? [] : key), ...(property ? [property] : [])];
  const properties = Object.fromEntries(names.map((name) => [name, node.properties[name] as Value]));
  return {
    name: mapping.name,
    source: mapping.source,
    melt: mapping.melt,
    filter: mapping.filter,
    tenantColumn: mapping.tenantColumn,
    columns: mapping.columns.map(({ optional: _, ...column }) => column),
    nodes: [
      {
        id: node.id,
        entity: node.entity,
        action: 'match',
        match: role === 'match' ? node.match : undefined,
        properties,
      },
    ],
    relations: [],
    events: [],
  };
}

const readBy = (feed: Feed, values: readonly Value[]): string[] =>
  values.flatMap(({ column, formula = '' }) =>
    column === undefined
      ? columnsReadBy(feed, formula).map((read) => read.column.name)
      : (columnIn(feed, column)?.name ?? []),
  );

const subjectKeyOf = (feed: Feed, { nodes: [first] }: Mapping, { entities }: Ontology): string[] =>
  readBy(
    feed,
    (named(entities, first?.entity ?? '')?.key ?? []).flatMap((part) => own(first?.properties, part) ?? []),
  );

/**
 * The other mappings that have a better claim to say what a row is about: their subject's key tells more rows apart.
 * A list of staff may also be mapped as a list of their managers. `isTheirs` finds the rows that have such a key.
 */
async function betterClaims(
  session: Session,
  feed: Feed,
  naming: readonly string[],
  project: Project,
): Promise<{ columns: string[]; isTheirs: Sql }> {
  const { table: file } = feed.file;
  const cells = (names: readonly string[]): Sql[] => names.map((name) => cellAt(namesOf(file.columns).indexOf(name)));
  const variety = (names: readonly string[]): Promise<number> =>
    session.value(
      sql`SELECT count(*) FROM (SELECT DISTINCT ${join(cells(names))} FROM ${stagedRecords(file)} WHERE ${all(cells(names).map(known))})`,
    );
  const [columns, tests]: [string[], Sql[]] = [[], []];
  let ownVariety: number | undefined;
  for (const mapping of project.mappings.filter(({ source }) => source === feed.source.name)) {
    const theirs = { ...feed, mapping };
    const key = subjectKeyOf(theirs, mapping, project.ontology);
    if (!naming.length || !key.length || naming.every((name) => key.includes(name))) continue;
    ownVariety ??= await variety(naming);
    if ((await variety(key)) <= ownVariety) continue;
    columns.push(...readBy(theirs, Object.values(mapping.nodes[0]?.properties ?? {})));
    tests.push(all(cells(key).map(known)));
  }
  return { columns, isTheirs: any(tests) };
}

/** A row goes whole if the subject is its own, or part of its own key. Otherwise what it says of the subject goes. */
async function marksFor(
  session: Session,
  feed: Feed,
  { mapping, node }: Probe,
  project: Project,
  found: Sql,
): Promise<Sql[]> {
  const valuesOf = (parts: readonly Pick<MappedNode, 'properties'>[]): string[] =>
    readBy(
      feed,
      parts.flatMap(({ properties }) => Object.values(properties)),
    );
  const naming = valuesOf(feed.mapping.nodes);
  const isMelted = feed.melted && naming.includes(feed.melted.name);
  const isOwn =
    !isMelted &&
    (node === mapping.nodes[0] || naming.every((name) => subjectKeyOf(feed, mapping, project.ontology).includes(name)));
  const { columns, isTheirs } = isOwn
    ? await betterClaims(session, feed, naming, project)
    : { columns: [], isTheirs: TRUE };
  const among = (test: Sql): Sql =>
    table(sql`SELECT "row" FROM ${stagedRows(feed.file.table)} WHERE "row" IN (FROM ${found}) AND ${test}`);
  if (isTheirs === FALSE) return [rowMarks(found)];
  const about = valuesOf([
    node,
    ...mapping.relations.filter(({ from, to }) => [from, to].includes(node.id)),
    ...mapping.events.filter(({ subject }) => subject === node.id),
  ]);
  const others = [...columns, ...valuesOf(mapping.nodes.filter((other) => other !== node))];
  return [
    rowMarks(among(not(isTheirs))),
    ...distinct([...naming, ...about.filter((name) => !others.includes(name))]).map((name) =>
      cellMarks(feed.file.table, name, among(isTheirs)),
    ),
  ];
}

/** The marks of each file, by its id. `project.mappings` include the disabled and deleted ones. */
export async function mappedMarks(
  session: Session,
  project: Project,
  files: readonly ErasableFile[],
  subject: Subject,
): Promise<{ fileId: string; marks: Sql }[]> {
  const entity = entityOf(project, subject);
  const probing: Project = { ...project, rules: [], mappings: [], frozen: [] };
  const probes = new Map<string, Probe>();
  for (const probe of probesOf(project.mappings, entity)) {
    const { source: name } = probe.mapping;
    const tables = files
      .filter(({ sources }) => sources.includes(name))
      .flatMap((file) =>
        file.read.map((read) => ({
          name: file.name,
          snapshotTime: new Date(0).toISOString(),
          placementId: file.id,
          table: read,
        })),
      );
    const source = { name, settings: named(project.sources, name)?.settings ?? {}, files: tables };
    probes.set(addFrozen(probing, asMapping(probe, entity.key), source).name, probe);
  }
  if (probing.mappings.some((mapping) => lookupsUsedBy(mapping).length))
    probing.mappings.push(...project.mappings.filter((mapping) => isLookup(mapping) && isEnabled(mapping)));
  const expanded = expand(probing);
  const readings = (await surveyFeeds(session, expanded, feedsOf(expanded))).feeds.flatMap(({ feed, parts }) => {
    const probe = probes.get(feed.mapping.name);
    return probe ? parts.map((part) => ({ ...probe, feed, rows: part.table, read: subjectOf(part) })) : [];
  });

  const key = keyProperties(entity).map((part, index) =>
    readLoneValue(literal(subject.key[index] as string), part, {}),
  );
  const valueIn = ({ identifying, others }: RecordNode, name?: string): Sql =>
    sql`lower(CAST(${[...identifying, ...others].find(({ property }) => property.name === name)?.value as Sql} AS VARCHAR))`;
  const isMatch = (read: RecordNode, name?: string): Sql => {
    const values = readings
      .filter(({ role, property }) => role === 'value' && property === name)
      .map(
        (one) =>
          sql`SELECT ${valueIn(one.read, name)} AS value, ${equalPairs(one.read.key, key)} AS is_subject FROM ${one.rows}`,
      );
    // A value that somebody else has too does not say who is meant.
    return values.length
      ? sql`${valueIn(read, name)} IN (FROM ${table(sql`SELECT value FROM (${unionAll(values)}) GROUP BY value HAVING bool_and(is_subject)`)})`
      : sql`FALSE`;
  };
  const marked: { fileId: string; marks: Sql }[] = [];
  for (const { feed, rows, read, ...probe } of readings.filter(({ role }) => role !== 'value')) {
    const found = table(
      sql`SELECT "row" FROM ${rows} WHERE ${probe.role === 'key' ? equalPairs(read.key, key) : isMatch(read, probe.property)}`,
    );
    for (const marks of await marksFor(session, feed, probe, project, found))
      marked.push({ fileId: feed.file.placementId as string, marks });
  }
  return marked;
}
