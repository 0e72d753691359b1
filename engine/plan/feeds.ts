import { compareText, own } from '../model/collections';
import { columnUses, lackingColumns } from '../model/column-uses';
import type { Mapping } from '../model/mapping';
import { fileTypeOf, loadsSomething, typeOf } from '../model/mapping';
import { findColumn } from '../model/names';
import { named, namesOf, type Ontology, type Property } from '../model/ontology';
import type { Project } from '../model/project';
import { Refusal } from '../model/refusal';
import type { Source, SourceFile } from '../model/source';
import { fileColumnFor, type StagedColumn } from '../model/table';
import type { FeedLabel } from '../model/version';
import { nearest, quoted } from '../model/wording';
import type { Conventions } from '../sql/read-value';
import type { LookupTable } from './lookup-joins';

/** One file as one mapping reads it. Melting makes a feed of each melted column. */
export interface Feed {
  mapping: Mapping;
  source: Source;
  file: SourceFile;
  /** For a log: the subject's properties, which its records name. */
  logged: Property[];
  tenantCode?: string;
  /** For a frozen mapping: its name when it was frozen, which a newer mapping may have taken. */
  frozenAs?: string;
  melted?: StagedColumn;
  allMelted?: readonly StagedColumn[];
  /** Of the columns that `earlyFields` names. */
  earlySpellings?: readonly (Conventions & { column: StagedColumn; family: string })[];
  /** What its formulas may look up; empty until the lookups are planned. */
  lookups: readonly LookupTable[];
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
  const pinned = frozen?.find((entry) => entry.mapping === mapping.name);
  const source = pinned?.source ?? named(sources, mapping.source);
  if (!source) return [];
  const logged = loggedProperties(mapping, ontology);
  const feeds = source.files.map((file) => ({
    mapping,
    source,
    file,
    logged,
    tenantCode,
    frozenAs: pinned?.formerName,
    lookups: [],
  }));
  // Nobody can mend a deleted mapping, so it must not stop a load.
  return pinned ? feeds.filter((feed) => missingColumns(feed).length === 0) : feeds;
}

const isCorrection = ({ mapping }: Feed): number => Number(typeOf(mapping) === 'correction');

/** Oldest first: by snapshot time, then corrections after the rest, then mapping name, then file name. */
export const compareFeeds = (a: Feed, b: Feed): number =>
  compareText(a.file.snapshotTime, b.file.snapshotTime) ||
  isCorrection(a) - isCorrection(b) ||
  compareText(a.frozenAs ?? a.mapping.name, b.frozenAs ?? b.mapping.name) ||
  Number(a.frozenAs === undefined) - Number(b.frozenAs === undefined) ||
  compareText(a.mapping.name, b.mapping.name) ||
  compareText(a.file.name, b.file.name);

function melt(feed: Feed): Feed[] {
  if (!feed.mapping.melt) return [feed];
  const { mode, columns } = feed.mapping.melt;
  const chosen = new Set(columns.map((reference) => columnIn(feed, reference)));
  const feeds = feed.file.table.columns
    .filter((column) => chosen.has(column) === (mode === 'include'))
    .map((melted, _, allMelted) => ({ ...feed, melted, allMelted }));
  return feeds.length ? feeds : [feed];
}

export function feedsOf(project: Project): Feed[] {
  const feeds = project.mappings.filter(loadsSomething).flatMap((mapping) => feedsOfMapping(mapping, project));
  const [missing] = feeds.flatMap(missingColumns);
  if (missing) throw new Refusal(missing.message);
  return feeds.flatMap(melt).sort(compareFeeds);
}
