// The editor's Automap: suggestions to look over, then the draft with those that the person kept.
import { z } from 'zod';
import { rerank } from '../../copilot/rerank';
import { studyTable } from '../../engine/intake/profile';
import { usedColumns } from '../../engine/model/column-uses';
import { draftSchema } from '../../engine/model/draft';
import { LIMITS } from '../../engine/model/limits';
import type { Mapping } from '../../engine/model/mapping';
import { findColumn, withoutExtension } from '../../engine/model/names';
import { named, type Ontology } from '../../engine/model/ontology';
import { Refusal } from '../../engine/model/refusal';
import { type ColumnProfile, fileColumnFor, type TableColumn } from '../../engine/model/table';
import { automap } from '../../engine/suggest/automap';
import { mergeAutomap } from '../../engine/suggest/merge-automap';
import type { TableToMap } from '../../engine/suggest/outline';
import { type AutomapReport, reportOf } from '../../engine/suggest/report';
import { type Suggested, suggest, withChoices } from '../../engine/suggest/suggest';
import { translateValues } from '../../engine/suggest/translate-values';
import { can, requireGrant, type Scope } from '../access/scope';
import { brainInfo, modelFor } from '../copilot/model-settings';
import { ontologyForMappings } from './browse-mappings';
import { entitiesListedByOthers, sourceOfDraft } from './drafts';
import { experienceFor } from './experience';

export const automapRequestSchema = z.object({ draft: draftSchema, entity: z.string().optional() });

export const automapChoicesSchema = automapRequestSchema.extend({
  choices: z.array(z.tuple([z.string(), z.string().nullable()])).max(LIMITS.columns),
});

type AutomapRequest = z.infer<typeof automapRequestSchema>;

/** A mapping whose source has no file yet still has its columns' names, and perhaps samples. */
function tableOfColumns({ name, columns }: Mapping): TableToMap {
  const profiles = columns.map(
    ({ name, displayName = name, type = 'text', samples = [] }): ColumnProfile => ({
      name,
      header: displayName,
      type,
      samples,
      valueType: type === 'email' || type === 'url' ? 'text' : type,
      filled: 0,
      distinct: 0,
    }),
  );
  const nothing = async (): Promise<number> => 0;
  return {
    name,
    profile: { rowCount: 0, sampledRows: 0, columns: profiles },
    facts: {
      uniqueness: nothing,
      overlap: nothing,
      foundIn: nothing,
      commonValues: async () => new Map(profiles.map((column) => [column.name, column.samples])),
    },
  };
}

async function tableOf(scope: Scope, { draft }: AutomapRequest): Promise<TableToMap> {
  const { files, settings, added } = await sourceOfDraft(scope.db, scope.actor, draft);
  const file = added ?? files.at(-1);
  if (!file && draft.mapping.columns.length === 0)
    throw new Refusal('There are no columns to map yet. Detect them from a file first.');
  if (!file) return tableOfColumns(draft.mapping);
  const { profile, facts } = await studyTable(scope.engine, file.table, settings);
  const columns = profile.columns.map((column) => (can(scope, 'data', 'read') ? column : { ...column, samples: [] }));
  return { name: draft.mapping.source || withoutExtension(file.name), profile: { ...profile, columns }, facts };
}

async function suggestionsFor(
  scope: Scope,
  request: AutomapRequest,
): Promise<{ suggested: Suggested; ontology: Ontology }> {
  requireGrant(scope, 'sources', 'write');
  const { draft } = request;
  const { ontology } = await ontologyForMappings(scope);
  const entity = request.entity ?? named(ontology.entities, draft.mapping.nodes[0]?.entity ?? '')?.name;
  const experience = await experienceFor(scope, draft, ontology);
  return { ontology, suggested: await suggest(await tableOf(scope, request), ontology, { entity, experience }) };
}

async function mergedInto(
  scope: Scope,
  { draft }: AutomapRequest,
  suggested: Suggested,
  ontology: Ontology,
): Promise<Mapping> {
  const listedEntities = await entitiesListedByOthers(scope.db, scope.actor, draft);
  const found = automap(suggested, ontology, { extend: false, listedEntities, keepsUnfinished: true });
  return mergeAutomap(
    draft.mapping,
    found,
    suggested.suggestions.map(({ column }) => column),
  );
}

/** The names of those of the file's columns that the mapping reads. */
function readBy(mapping: Mapping, { suggestions }: Suggested): Set<string | undefined> {
  const columns: TableColumn[] = suggestions.map(({ column }) => column);
  const used = usedColumns({ ...mapping, vault: undefined }).flatMap((name) => findColumn(mapping.columns, name) ?? []);
  return new Set(used.map((column) => fileColumnFor(columns, column)?.name));
}

/** For the columns that the draft does not use yet. */
export async function suggestForDraft(
  scope: Scope,
  request: AutomapRequest,
): Promise<AutomapReport & { failure?: string }> {
  const { ontology, suggested } = await suggestionsFor(scope, request);
  await scope.throttle.count('copilot', scope.actor.userId);
  const sampleCount = (await brainInfo(scope)).sharesSamples ? LIMITS.samples : 0;
  const { failure, ...reranked } = await rerank(suggested, ontology, { model: await modelFor(scope), sampleCount });
  const before = readBy(request.draft.mapping, reranked);
  const after = readBy(await mergedInto(scope, request, reranked, ontology), reranked);
  const suggestions = reranked.suggestions
    .filter(({ column }) => !before.has(column.name))
    .map((suggestion) => (after.has(suggestion.column.name) ? suggestion : { ...suggestion, target: undefined }));
  return { ...reportOf({ ...reranked, suggestions }, ontology, can(scope, 'data', 'read')), failure };
}

/** Stores nothing. `skipped` are the chosen columns whose property is mapped already, or whose relation is not there. */
export async function automapDraft(
  scope: Scope,
  { choices, ...request }: z.infer<typeof automapChoicesSchema>,
): Promise<{ mapping: Mapping; skipped: string[] }> {
  const { ontology, suggested } = await suggestionsFor(scope, request);
  const chosen = withChoices(suggested, new Map(choices));
  const merged = await mergedInto(scope, request, chosen, ontology);
  const read = readBy(merged, chosen);
  return {
    mapping: can(scope, 'data', 'read') ? translateValues(request.draft.mapping, merged, ontology, chosen) : merged,
    skipped: choices.flatMap(([column, target]) => (target && !read.has(column) ? column : [])),
  };
}
