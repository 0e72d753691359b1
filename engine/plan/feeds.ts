import { compareText, own } from '../model/collections';
import { columnUses, lackingColumns } from '../model/column-uses';
import type { Mapping, Values } from '../model/mapping';
import { fileTypeOf, isErasureList, typeOf } from '../model/mapping';
import { findColumn } from '../model/names';
import type { Owner } from '../model/ontology';
import { mustFind, named, namesOf, type Ontology, type Property } from '../model/ontology';
import type { Project } from '../model/project';
import { Refusal } from '../model/refusal';
import { ROLE_NAMES, type Role, roleColumn } from '../model/roles';
import type { Source, SourceFile } from '../model/source';
import { fileColumnFor, type StagedColumn } from '../model/table';
import type { FeedLabel } from '../model/version';
import { nearest, quoted } from '../model/wording';

/** One file as one mapping reads it. */
export interface Feed {
  mapping: Mapping;
  source: Source;
  file: SourceFile;
  /** For a log: the subject's properties, which its records name. */
  logged: Property[];
  tenantCode?: string;
}

/** A file's column, read as a property's type. */
export interface Field {
  column: StagedColumn;
  property: Property;
  /** For a log's value column: the records that it is read from are about this one of `logged`. */
  attribute?: number;
}

export const labelOf = ({ mapping, source, file }: Feed): FeedLabel => ({
  mapping: mapping.name,
  source: source.name,
  file: file.name,
  snapshotTime: file.snapshotTime,
  placementId: file.placementId,
});

/** Undefined only for an optional column that the file lacks. */
export function columnIn({ mapping, file }: Feed, reference: string): StagedColumn | undefined {
  const column = findColumn(mapping.columns, reference);
  return column && fileColumnFor(file.table.columns, column);
}

export function roleColumnIn(feed: Feed, role: Role): StagedColumn | undefined {
  const reference = roleColumn(feed.mapping, role);
  return reference === undefined ? undefined : columnIn(feed, reference);
}

/** Why a feed cannot be loaded: a message for each mapped column that its file lacks. */
export function missingColumns(feed: Feed): { path: string; message: string }[] {
  const { mapping, file } = feed;
  const lacking = lackingColumns(mapping, file.table.columns);
  if (lacking.length === 0) return [];
  const present = new Set(columnUses(mapping).map(({ column }) => columnIn(feed, column)));
  const unused = namesOf(file.table.columns.filter((column) => !present.has(column)));
  return lacking.map(({ name, path }) => {
    const likeliest = nearest(name, unused, unused.length === 1 ? 1 : 0.7);
    const hint = likeliest === undefined ? '' : ` Was it renamed to ${quoted(likeliest)}?`;
    return { path, message: `${file.name} has no column ${quoted(name)}, which ${quoted(mapping.name)} maps.${hint}` };
  });
}

function loggedProperties(mapping: Mapping, { entities }: Ontology): Property[] {
  const [subject] = mapping.nodes;
  const entity = subject && fileTypeOf(mapping) === 'transactional-log' && named(entities, subject.entity);
  if (!entity) return [];
  return entity.properties.filter(({ name }) => !entity.key?.includes(name) && !own(subject.properties, name));
}

export function feedsOfMapping(mapping: Mapping, { ontology, sources, frozen, tenantCode }: Project): Feed[] {
  const pinned = frozen?.find((entry) => entry.mapping === mapping.name)?.source;
  const source = pinned ?? named(sources, mapping.source);
  if (!source) return [];
  const logged = loggedProperties(mapping, ontology);
  const feeds = source.files.map((file) => ({ mapping, source, file, logged, tenantCode }));
  // Nobody can mend a deleted mapping, so it must not stop a load.
  return pinned ? feeds.filter((feed) => missingColumns(feed).length === 0) : feeds;
}

const isCorrection = ({ mapping }: Feed): number => Number(typeOf(mapping) === 'correction');

/** Oldest first: by snapshot time, then corrections after the rest, then mapping name, then file name. */
export const compareFeeds = (a: Feed, b: Feed): number =>
  compareText(a.file.snapshotTime, b.file.snapshotTime) ||
  isCorrection(a) - isCorrection(b) ||
  compareText(a.mapping.name, b.mapping.name) ||
  compareText(a.file.name, b.file.name);

export function feedsOf(project: Project): Feed[] {
  const feeds = project.mappings
    .filter((mapping) => mapping.nodes.length > 0 || isErasureList(mapping))
    .flatMap((mapping) => feedsOfMapping(mapping, project));
  const [missing] = feeds.flatMap(missingColumns);
  if (missing) throw new Refusal(missing.message);
  return feeds.sort(compareFeeds);
}

export function fieldsFor(feed: Feed, values: Values, properties: readonly Property[]): Field[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const column = columnIn(feed, value.column);
    return column ? [{ column, property: mustFind(properties, name) }] : [];
  });
}

export function loggedFields(feed: Feed): Field[] {
  const column = roleColumnIn(feed, 'log.value');
  return column ? feed.logged.map((property, attribute) => ({ column, property, attribute })) : [];
}

const TIME_ROLES = ['eventDate', 'validUntil', 'timestampColumn'] as const;

export function timeField(feed: Feed, role: (typeof TIME_ROLES)[number]): Field | undefined {
  const column = roleColumnIn(feed, role);
  return column && { column, property: { name: ROLE_NAMES[role], type: 'datetime' } };
}

export function fieldsOf(feed: Feed, { entities, relationships, events }: Ontology): Field[] {
  const { mapping } = feed;
  const of = (values: Values, owners: readonly Owner[], name: string): Field[] =>
    fieldsFor(feed, values, mustFind(owners, name).properties);
  return [
    ...mapping.nodes.flatMap(({ properties, entity }) => of(properties, entities, entity)),
    ...mapping.relations.flatMap(({ properties, relationship }) => of(properties, relationships, relationship)),
    ...mapping.events.flatMap(({ properties, event }) => of(properties, events, event)),
    ...loggedFields(feed),
    ...TIME_ROLES.flatMap((role) => timeField(feed, role) ?? []),
  ];
}
