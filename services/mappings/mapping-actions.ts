// What the list's buttons do. A confirmed action card comes here too.

import { z } from 'zod';
import type { DeletionFacts } from '../../copilot/view';
import { renameCarrier } from '../../engine/model/carry-renames';
import { isLookup } from '../../engine/model/lookups';
import type { Mapping } from '../../engine/model/mapping';
import { isRefusal, Refusal } from '../../engine/model/refusal';
import { describeSchedule } from '../../engine/model/schedule';
import { isReviewable, type Status, statusWord } from '../../engine/model/status';
import { quoted } from '../../engine/model/wording';
import type { Mapping as MappingRow } from '../../prisma/generated/client';
import { type Actor, audit, requireGrant, type Scope } from '../access/scope';
import { currentVersion } from '../loads/versions';
import { currentOntology, ontologyAt, type SavedOntology } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';
import { findMapping, verdictOn } from './mapping-rows';
import { setEnabled } from './save-mapping';
import { dependentsOf, requireUnused } from './shared-mappings';

export const mappingActionSchema = z.object({
  action: z.enum(['revalidate', 'review', 'enable', 'disable', 'delete']),
  /** Each mapping as the person saw it. */
  targets: z
    .array(z.object({ id: z.string(), revision: z.int() }))
    .min(1)
    .max(500),
  /** The ontology that the person saw, which is the one that they can have reviewed against. */
  ontologyRevision: z.int(),
});

export type MappingAction = z.infer<typeof mappingActionSchema>['action'];

export interface ActionOutcome {
  isDone: boolean;
  message: string;
}

export async function deletionFacts(scope: Scope, id: string): Promise<DeletionFacts> {
  requireGrant(scope, 'sources', 'read');
  const row = await findMapping(scope.db, scope.actor, id);
  const { columns, nodes, relations, source, category, filter }: Mapping = JSON.parse(row.document);
  const runs = await scope.db.mappingRun.aggregate({ where: { mappingId: id }, _count: true, _sum: { rejects: true } });
  const schedules = await scope.db.schedule.findMany({
    where: { workspaceId: scope.actor.workspaceId, OR: [{ category: null }, { category: category ?? '' }] },
  });
  return {
    columns: columns.length,
    nodes: nodes.length,
    relations: relations.length,
    loads: runs._count,
    rejects: runs._sum.rejects ?? 0,
    source,
    hasFilter: filter !== undefined,
    usedBy: await dependentsOf(scope.db, row),
    schedules: schedules.map(describeSchedule),
  };
}

/** A deleted mapping takes nothing out of the graph: what the current version has of it is frozen. */
export async function removeMapping(
  tx: Db,
  { id, workspaceId }: MappingRow,
  { ontology }: SavedOntology,
  freezes = true,
): Promise<void> {
  const current = await currentVersion(tx, workspaceId);
  const run = current && (await tx.mappingRun.findFirst({ where: { mappingId: id, versionId: current.id } }));
  if (freezes && current && run && !isLookup(JSON.parse(run.document))) {
    // Edits since that load may not fit the files that it read.
    const loaded = renameCarrier(
      await ontologyAt(tx, workspaceId, current.ontologyRevision),
      ontology,
    )(JSON.parse(run.document));
    await tx.retiredMapping.create({
      data: { workspaceId, document: JSON.stringify(loaded), sourcePin: run.sourcePin },
    });
  }
  // A version that waits with it would bring in data that the next load loses.
  await tx.version.updateMany({
    where: { state: { in: ['trial', 'held'] }, runs: { some: { mappingId: id } } },
    data: { state: 'discarded' },
  });
  await tx.mapping.delete({ where: { id } });
}

async function perform(
  tx: Db,
  actor: Actor,
  action: MappingAction,
  row: MappingRow,
  ontology: SavedOntology,
): Promise<string> {
  const [name, status] = [quoted(row.name), row.status as Status];
  switch (action) {
    case 'revalidate': {
      const verdict = await verdictOn(tx, row, ontology);
      if (verdict.status === status)
        throw new Refusal(`${name} is still ${statusWord(status)}. ${verdict.reasons.slice(0, 3).join(' ')}`.trim());
      await tx.mapping.update({ where: { id: row.id }, data: { status: verdict.status } });
      return `${name} is now ${statusWord(verdict.status)}.`;
    }
    case 'review':
      if (!isReviewable(status))
        throw new Refusal(`${name} is ${statusWord(status)}, so it cannot be marked reviewed.`);
      await tx.mapping.update({ where: { id: row.id }, data: { status: 'valid', reviewedOn: ontology.revision } });
      return `${name} is marked reviewed.`;
    case 'enable':
    case 'disable':
      if (row.isEnabled === (action === 'enable')) throw new Refusal(`${name} is ${action}d already.`);
      if (action === 'disable') await requireUnused(tx, row);
      await setEnabled(tx, actor, row, action === 'enable');
      return `${name} is ${action}d.`;
    case 'delete':
      await requireUnused(tx, row);
      await removeMapping(tx, row, ontology);
      return `${name} is deleted.`;
  }
}

export async function actOnMapping(
  tx: Db,
  actor: Actor,
  action: MappingAction,
  row: MappingRow,
  ontology: SavedOntology,
  cardId?: string,
): Promise<string> {
  const message = await perform(tx, actor, action, row, ontology);
  await audit(tx, actor, `mapping.${action}`, row.name, cardId ? [cardId] : []);
  return message;
}

async function mappingAsSeen(tx: Db, actor: Actor, id: string, revision: number): Promise<MappingRow> {
  const row = await findMapping(tx, actor, id);
  if (row.revision !== revision)
    throw new Refusal(
      `${quoted(row.name)} was saved again after you opened this page, so it was left as it is.`,
      'stale',
    );
  return row;
}

/** Acts on each mapping that it can, and says of each what happened. */
export async function actOnMappings(
  scope: Scope,
  { action, targets, ontologyRevision }: z.infer<typeof mappingActionSchema>,
): Promise<ActionOutcome[]> {
  requireGrant(scope, 'sources', 'write');
  const { actor } = scope;
  return scope.db.$transaction(async (tx) => {
    const ontology = await currentOntology(tx, actor.workspaceId);
    if (action === 'review' && ontology.revision !== ontologyRevision) {
      throw new Refusal(
        'The ontology was saved again after you opened this page. Look at what changed, then mark it reviewed.',
        'stale',
      );
    }
    const outcomes: ActionOutcome[] = [];
    for (const { id, revision } of targets) {
      try {
        const row = await mappingAsSeen(tx, actor, id, revision);
        outcomes.push({ isDone: true, message: await actOnMapping(tx, actor, action, row, ontology) });
      } catch (error) {
        if (!isRefusal(error)) throw error;
        outcomes.push({ isDone: false, message: error.message });
      }
    }
    return outcomes;
  });
}

export async function deleteMapping(scope: Scope, { id, revision }: { id: string; revision: number }): Promise<void> {
  requireGrant(scope, 'sources', 'write');
  const { actor } = scope;
  await scope.db.$transaction(async (tx) =>
    actOnMapping(
      tx,
      actor,
      'delete',
      await mappingAsSeen(tx, actor, id, revision),
      await currentOntology(tx, actor.workspaceId),
    ),
  );
}
