// What a draft would read and clash with once saved. Save and the copilot's cards both ask here.

import type { Draft } from '../../engine/model/draft';
import { findsOnly, type Mapping } from '../../engine/model/mapping';
import type { Ontology } from '../../engine/model/ontology';
import type { Project } from '../../engine/model/project';
import { Refusal } from '../../engine/model/refusal';
import { corrects } from '../../engine/model/roles';
import type { Source, SourceFile } from '../../engine/model/source';
import { inLoadOrder } from '../../engine/model/source';
import type { Evidence } from '../../engine/model/version';
import { quoted } from '../../engine/model/wording';
import { dryRun } from '../../engine/run/dry-run';
import { type Actor, requireGrant, type Scope } from '../access/scope';
import type { Db } from '../runtime/runtime';
import { fingerprintOf, ownUpload, type StoredFile } from '../sources/files';
import { proposedSnapshotTime } from '../sources/place-files';
import { readSource, readSources } from '../sources/read-sources';

export interface DraftSource extends Source {
  files: (StoredFile & SourceFile)[];
  /** The draft's attachment, unless the source has those bytes already. */
  added?: StoredFile & SourceFile;
}

const others = ({ workspaceId }: Actor, { saved }: Draft): { workspaceId: string; id: { not: string } } => ({
  workspaceId,
  id: { not: saved?.id ?? '' },
});

export async function isNameInUse(db: Db, actor: Actor, draft: Draft): Promise<boolean> {
  return (await db.mapping.count({ where: { ...others(actor, draft), name: draft.mapping.name.trim() } })) > 0;
}

export async function entitiesListedByOthers(db: Db, actor: Actor, draft: Draft): Promise<string[]> {
  const groups = await db.mapping.groupBy({ by: ['listedEntity'], where: others(actor, draft) });
  return groups.map(({ listedEntity }) => listedEntity);
}

export async function sourceOfDraft(db: Db, actor: Actor, { mapping, attachment }: Draft): Promise<DraftSource> {
  const name = mapping.source.trim();
  const {
    settings = {},
    files = [],
    isConnected,
    usual,
  } = (await readSource(db, { workspaceId: actor.workspaceId, name })) ?? {};
  // For a source that is pulled, an attachment is only a sample.
  const upload = attachment && !isConnected && (await ownUpload(db, actor, attachment.id));
  if (!upload || files.map(fingerprintOf).includes(fingerprintOf(upload))) return { name, settings, files };
  if (files.at(-1)?.table.isPrepared || usual?.preparedWith.importerId || usual?.preparedWith.transformerId)
    throw new Refusal(
      `The files of ${quoted(name)} go through an importer or transformer. Add ${upload.name} on the source’s page, where those are chosen.`,
    );
  const added = { ...upload, snapshotTime: proposedSnapshotTime(upload.name) };
  return { name, settings, files: inLoadOrder([...files, added]), added };
}

/** What some mappings of one source need to be run by themselves: the other mappings that they look into, with their sources. */
export async function projectAround(
  db: Db,
  workspaceId: string,
  own: readonly Mapping[],
  source: Source,
  ontology: Ontology,
  exceptId = '',
): Promise<Project> {
  const wanted = own.flatMap((mapping) =>
    mapping.nodes.filter((node) => findsOnly(mapping, node) || corrects(mapping)),
  );
  // In LIKE, a backslash escapes on PostgreSQL and does not on SQLite, so it is matched as any character.
  const lends = {
    workspaceId,
    id: { not: exceptId },
    OR: [
      { isShared: true },
      ...wanted.map(({ entity }) => ({ entities: { contains: JSON.stringify(entity).replaceAll('\\', '_') } })),
    ],
  };
  const lenders = await db.mapping.findMany({ where: lends });
  const sources = await readSources(db, { workspaceId, name: { not: source.name }, mappings: { some: lends } });
  const { tenantCode, vaultSettings } = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  return {
    tenantCode: tenantCode ?? undefined,
    vault: JSON.parse(vaultSettings),
    ontology,
    mappings: lenders.map(({ document }) => JSON.parse(document)),
    sources: [source, ...sources],
  };
}

/** Runs a draft that fits the ontology over its files, storing nothing. */
export async function dryRunDraft(scope: Scope, draft: Draft, ontology: Ontology): Promise<Evidence> {
  requireGrant(scope, 'sources', 'read');
  requireGrant(scope, 'data', 'read');
  const { db, actor } = scope;
  const source = await sourceOfDraft(db, actor, draft);
  const project = await projectAround(db, actor.workspaceId, [draft.mapping], source, ontology, draft.saved?.id);
  return scope.engine.read((session) => dryRun(session, { ...draft.mapping, source: source.name }, project));
}
