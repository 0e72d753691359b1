import type { Mapping } from '../../engine/model/mapping';
import { freeName } from '../../engine/model/names';
import { named } from '../../engine/model/ontology';
import type { Project } from '../../engine/model/project';
import { pruneToFit } from '../../engine/model/prune';
import { Refusal } from '../../engine/model/refusal';
import { listed, quoted } from '../../engine/model/wording';
import type { RetiredMapping } from '../../prisma/generated/client';
import { currentOntology } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';
import { readSources, type StoredSource } from '../sources/read-sources';

export interface Pin {
  mappingId: string;
  mappingName: string;
  revision: number;
  placementIds: string[];
}

export interface PinnedProject {
  project: Project;
  ontologyRevision: number;
  pins: Pin[];
}

/** Adds a deleted mapping over its frozen files, as far as the ontology has a place for it. */
function addRetired(project: Project, retired: RetiredMapping, sources: readonly StoredSource[]): void {
  const placementIds: string[] = JSON.parse(retired.placementIds);
  const source = sources.find(({ files }) => files.some(({ placementId }) => placementIds.includes(placementId)));
  const mapping = pruneToFit(JSON.parse(retired.document), project.ontology);
  if (!source || mapping.nodes.length === 0) return;
  const name = freeName(mapping.name, (taken) => named(project.mappings, taken) !== undefined);
  project.mappings.push({ ...mapping, name, source: source.name, enabled: true });
  project.frozenFiles?.push({
    mapping: name,
    files: source.files.filter(({ placementId }) => placementIds.includes(placementId)),
  });
}

/** The workspace as the engine takes it. Call it in a transaction, so that it is one moment's state. */
export async function pinProject(tx: Db, workspaceId: string): Promise<PinnedProject> {
  const { ontology, revision: ontologyRevision } = await currentOntology(tx, workspaceId);
  const rows = await tx.mapping.findMany({ where: { workspaceId, isEnabled: true }, orderBy: { name: 'asc' } });
  const invalid = rows.filter(({ status }) => status === 'invalid').map(({ name }) => quoted(name));
  if (invalid.length) {
    const [is, it] = invalid.length === 1 ? ['is', 'it'] : ['are', 'them'];
    throw new Refusal(
      `${listed(invalid)} ${is} invalid. Mend and re-validate ${it}, or disable ${it}, and load again.`,
    );
  }
  const sources = await readSources(tx, { workspaceId });
  const project: Project = {
    ontology,
    sources,
    mappings: rows.map(({ document }): Mapping => JSON.parse(document)),
    frozenFiles: [],
  };
  for (const retired of await tx.retiredMapping.findMany({ where: { workspaceId }, orderBy: { deletedAt: 'asc' } }))
    addRetired(project, retired, sources);

  const placements = new Map(sources.map(({ id, files }) => [id, files.map(({ placementId }) => placementId)]));
  const pins = rows.map(({ id, name, revision, sourceId }) => ({
    mappingId: id,
    mappingName: name,
    revision,
    placementIds: placements.get(sourceId) ?? [],
  }));
  return { project, ontologyRevision, pins };
}
