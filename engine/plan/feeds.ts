import { compareText } from '../model/collections';
import { columnUses, type Mapping, type Values } from '../model/mapping';
import { findColumn } from '../model/names';
import { mustFind, named, namesOf, type Ontology, type Property } from '../model/ontology';
import type { Project } from '../model/project';
import { Refusal } from '../model/refusal';
import type { Source, SourceFile } from '../model/source';
import { fileColumnFor, type StagedColumn } from '../model/table';
import type { FeedLabel } from '../model/version';
import { nearest, quoted } from '../model/wording';

/** One file as one mapping reads it. */
export interface Feed {
  mapping: Mapping;
  source: Source;
  file: SourceFile;
}

/** A file's column, read as a property's type. */
export interface Field {
  column: StagedColumn;
  property: Property;
}

export const labelOf = ({ mapping, source, file }: Feed): FeedLabel => ({
  mapping: mapping.name,
  source: source.name,
  file: file.name,
  snapshotTime: file.snapshotTime,
});

/** A delivery is what one mapping reads from one batch. */
export const deliveryOf = ({ mapping, file }: Feed): string => JSON.stringify([file.snapshotTime, mapping.name]);

/** Undefined only for an optional column that the file lacks. */
export function columnIn({ mapping, file }: Feed, reference: string): StagedColumn | undefined {
  const column = findColumn(mapping.columns, reference);
  return column && fileColumnFor(file.table.columns, column);
}

/** Why a feed cannot be loaded: a message for each mapped column that its file lacks. */
export function missingColumns(feed: Feed): { path: string; message: string }[] {
  const { mapping, file } = feed;
  const uses = columnUses(mapping);
  const present = new Set(uses.map(({ column }) => columnIn(feed, column)));
  const unused = namesOf(file.table.columns.filter((column) => !present.has(column)));
  return uses.flatMap(({ column: reference, path }) => {
    const column = findColumn(mapping.columns, reference);
    if (!column || column.optional || columnIn(feed, reference)) return [];
    const likeliest = nearest(column.name, unused, unused.length === 1 ? 1 : 0.7);
    const hint = likeliest === undefined ? '' : ` Was it renamed to ${quoted(likeliest)}?`;
    return [
      {
        path,
        message: `${file.name} has no column ${quoted(column.name)}, which ${quoted(mapping.name)} maps.${hint}`,
      },
    ];
  });
}

export function feedsOfMapping(mapping: Mapping, { sources, frozenFiles }: Project): Feed[] {
  const source = named(sources, mapping.source);
  if (!source) return [];
  const frozen = frozenFiles?.find((entry) => entry.mapping === mapping.name);
  const feeds = (frozen ?? source).files.map((file) => ({ mapping, source, file }));
  // Nobody can mend a deleted mapping, so it must not stop a load.
  return frozen ? feeds.filter((feed) => missingColumns(feed).length === 0) : feeds;
}

/** Oldest first: by snapshot time, then mapping name, then file name. Later ones win. */
export function feedsOf(project: Project): Feed[] {
  const feeds = project.mappings
    .filter(({ nodes }) => nodes.length > 0)
    .flatMap((mapping) => feedsOfMapping(mapping, project));
  const [missing] = feeds.flatMap(missingColumns);
  if (missing) throw new Refusal(missing.message);
  return feeds.sort(
    (a, b) =>
      compareText(a.file.snapshotTime, b.file.snapshotTime) ||
      compareText(a.mapping.name, b.mapping.name) ||
      compareText(a.file.name, b.file.name),
  );
}

export function fieldsFor(feed: Feed, values: Values, properties: readonly Property[]): Field[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const column = columnIn(feed, value.column);
    return column ? [{ column, property: mustFind(properties, name) }] : [];
  });
}

export const fieldsOf = (feed: Feed, { entities, relationships }: Ontology): Field[] => [
  ...feed.mapping.nodes.flatMap((node) => fieldsFor(feed, node.properties, mustFind(entities, node.entity).properties)),
  ...feed.mapping.relations.flatMap((relation) =>
    fieldsFor(feed, relation.properties, mustFind(relationships, relation.relationship).properties),
  ),
];
