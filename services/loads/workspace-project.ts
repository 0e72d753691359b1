import { renameCarrier } from '../../engine/model/carry-renames';
import { checkFit } from '../../engine/model/check-mapping';
import { canonicalJson } from '../../engine/model/document';
import { addDeleted, addFrozen } from '../../engine/model/freeze';
import { errorsOf } from '../../engine/model/issue';
import { lookupRenames } from '../../engine/model/lookups';
import { type Mapping, takesBatchesAsWhole } from '../../engine/model/mapping';
import type { Project } from '../../engine/model/project';
import { Refusal } from '../../engine/model/refusal';
import { listed, quoted } from '../../engine/model/wording';
import { feedsOfMapping } from '../../engine/plan/feeds';
import { contentId } from '../../engine/sql/step';
import type { Mapping as MappingRow, MappingRun, Version } from '../../prisma/generated/client';
import { currentOntology, ontologyAt } from '../ontology/read-ontology';
import { currentRules, rulesIn } from '../rules/stored-rules';
import type { Db } from '../runtime/runtime';
import { readSources, type StoredSource } from '../sources/read-sources';
import { type Recipe, recipeOf } from './recipes';
import { pinnedSource, pinOf } from './source-pins';
import { currentVersion } from './versions';

export type Pin = Pick<MappingRun, 'mappingId' | 'mappingName' | 'revision' | 'document' | 'sourcePin'>;

export interface PinnedProject {
  project: Project;
  ontologyRevision: number;
  pins: Pin[];
  /** Equal for projects that must give equal versions. */
  inputs: string;
  recipe: Recipe;
  current?: Version;
}

/** What the current version has of the mappings outside the category. */
async function keepOthers(
  tx: Db,
  project: Project,
  current: Version,
  category: string,
  sources: readonly StoredSource[],
): Promise<Pin[]> {
  const carry = renameCarrier(await ontologyAt(tx, current.workspaceId, current.ontologyRevision), project.ontology);
  const runs = await tx.mappingRun.findMany({
    where: { versionId: current.id, mapping: { OR: [{ category: null }, { category: { not: category } }] } },
    orderBy: { mappingName: 'asc' },
  });
  const lookups = await tx.mappingRun.findMany({
    where: { versionId: current.id, mapping: { isShared: true } },
    include: { mapping: true },
  });
  if (
    lookups.some(
      ({ document, mapping }) => lookupRenames(JSON.parse(document), JSON.parse(mapping.document), []).length,
    )
  )
    throw new Refusal(`A lookup was renamed after version ${current.number} was made. Load all categories.`);
  return runs.map(({ mappingId, revision, document, sourcePin }) => {
    const mapping = addFrozen(project, carry(JSON.parse(document)), pinnedSource(JSON.parse(sourcePin), sources));
    if (errorsOf(checkFit(mapping, project.ontology)).length)
      throw new Refusal(
        `${quoted(mapping.name)}, as version ${current.number} has it, no longer fits the ontology. Load all categories.`,
      );
    return { mappingId, mappingName: mapping.name, revision, document: JSON.stringify(mapping), sourcePin };
  });
}

export function inputsOf(project: Project): string {
  const read = project.mappings.map((mapping) =>
    canonicalJson([
      mapping,
      feedsOfMapping(mapping, project).map(({ source, file }) => [
        source.settings,
        file.name,
        file.snapshotTime,
        file.table.id,
      ]),
    ]),
  );
  return contentId(project.ontology, project.tenantCode, project.vault, project.rules, read.sort());
}

/** A batch of only what was new would end, or override, all that it lacks. */
async function refusePartsAsWholes(tx: Db, workspaceId: string, rows: readonly MappingRow[]): Promise<void> {
  const partial = await tx.source.findMany({
    where: {
      workspaceId,
      batches: { some: { files: { some: { isExcluded: false, watermark: { isPartial: true } } } } },
    },
    select: { id: true, name: true },
  });
  for (const { id, name } of partial) {
    const mappings = rows
      .filter(({ sourceId }) => sourceId === id)
      .map(({ document }): Mapping => JSON.parse(document));
    const found = mappings.find(takesBatchesAsWhole);
    if (found)
      throw new Refusal(
        `${quoted(found.name)} takes each batch as complete, but ${quoted(name)} has pulled only what was new. Change the mapping’s file type, override or full loads; or clear the connection’s timestamp, and exclude those batches.`,
      );
  }
}

/** The workspace as the engine takes it. Call it in a transaction, so that it is one moment's state. */
export async function pinProject(tx: Db, workspaceId: string, category?: string): Promise<PinnedProject> {
  const { ontology, revision: ontologyRevision } = await currentOntology(tx, workspaceId);
  const rows = await tx.mapping.findMany({
    where: { workspaceId, isEnabled: true, category },
    orderBy: { name: 'asc' },
  });
  const invalid = rows.filter(({ status }) => status === 'invalid').map(({ name }) => quoted(name));
  if (invalid.length) {
    const [is, it] = invalid.length === 1 ? ['is', 'it'] : ['are', 'them'];
    throw new Refusal(
      `${listed(invalid)} ${is} invalid. Mend and re-validate ${it}, or disable ${it}, and load again.`,
    );
  }
  if (category !== undefined && (await tx.mapping.count({ where: { workspaceId, category } })) === 0)
    throw new Refusal(`No mapping has the category ${quoted(category)}.`);

  await refusePartsAsWholes(tx, workspaceId, rows);
  const sources = await readSources(tx, { workspaceId });
  const { tenantCode, vaultSettings } = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const mappings = rows.map(({ document }): Mapping => JSON.parse(document));
  const project: Project = {
    ontology,
    sources,
    mappings,
    rules: rulesIn(await currentRules(tx, workspaceId)),
    tenantCode: tenantCode ?? undefined,
    vault: JSON.parse(vaultSettings),
    frozen: [],
  };
  const sourcePins = new Map(sources.map((source) => [source.id, JSON.stringify(pinOf(source))]));
  const pins: Pin[] = rows.map(({ id, name, revision, sourceId, document }) => ({
    mappingId: id,
    mappingName: name,
    revision,
    document,
    sourcePin: sourcePins.get(sourceId) as string,
  }));

  const current = await currentVersion(tx, workspaceId);
  if (current && category !== undefined) pins.push(...(await keepOthers(tx, project, current, category, sources)));
  for (const { document, sourcePin } of await tx.retiredMapping.findMany({
    where: { workspaceId },
    orderBy: { deletedAt: 'asc' },
  })) {
    addDeleted(project, JSON.parse(document), pinnedSource(JSON.parse(sourcePin), sources));
  }
  return { project, ontologyRevision, pins, inputs: inputsOf(project), recipe: recipeOf(project, sources), current };
}
