import { createHash } from 'node:crypto';
import { z } from 'zod';
import { renameCarrier, ruleRenameCarrier } from '../../engine/model/carry-renames';
import { checkOntology } from '../../engine/model/check-ontology';
import { diffOntologies } from '../../engine/model/diff-ontology';
import { refuseIssues } from '../../engine/model/document';
import { type Consequence, consequencesOf } from '../../engine/model/impact';
import { type Ontology, ontologySchema } from '../../engine/model/ontology';
import { withIds } from '../../engine/model/ontology-ids';
import { Refusal } from '../../engine/model/refusal';
import { ruleImpacts } from '../../engine/model/rule-status';
import type { Impact, Status } from '../../engine/model/status';
import { type Actor, audit, can, requireGrant, type Scope } from '../access/scope';
import { finishCards } from '../copilot/card-states';
import { rewriteRetired } from '../mappings/follow-renames';
import { listedFields } from '../mappings/mapping-rows';
import { sharedMappings } from '../mappings/shared-mappings';
import { currentRules, rewriteRules, underReview } from '../rules/stored-rules';
import type { Db } from '../runtime/runtime';
import { currentOntology, ontologiesAt, type SavedOntology } from './read-ontology';

const FOLLOWED = 'Followed a rename in the ontology';

export const ontologySaveSchema = z.object({
  ontology: ontologySchema,
  baseRevision: z.int(),
  /** The `digest` of the preview that the person agreed to. */
  acceptedImpact: z.string().optional(),
  /** The cards that were applied to the draft. */
  cardIds: z.array(z.string()).max(100).default([]),
});

export interface ImpactPreview {
  changes: string[];
  impacts: Impact[];
  digest: string;
}

export type OntologySave = { preview: ImpactPreview } | (SavedOntology & { broken: Impact[]; doneCardIds: string[] });

export async function consequencesIn(
  db: Db,
  workspaceId: string,
  saved: SavedOntology,
  after: Ontology,
): Promise<Consequence[]> {
  const rows = await db.mapping.findMany({
    where: { workspaceId },
    select: { id: true, document: true, status: true, reviewedOn: true },
    orderBy: { name: 'asc' },
  });
  const ontologies = await ontologiesAt(
    db,
    workspaceId,
    rows.map(({ reviewedOn }) => reviewedOn),
    saved,
  );
  const mappings = rows.map(({ id, document, status, reviewedOn }) => ({
    id,
    mapping: JSON.parse(document),
    status: status as Status,
    reviewedOn: ontologies.get(reviewedOn) as Ontology,
  }));
  return consequencesOf(saved.ontology, after, mappings);
}

async function recordConsequences(
  tx: Db,
  actor: Actor,
  consequences: readonly Consequence[],
  ontologyRevision: number,
): Promise<void> {
  for (const [status, group] of Map.groupBy(consequences, (consequence) => consequence.status)) {
    await tx.mapping.updateMany({ where: { id: { in: group.map(({ mappingId }) => mappingId) } }, data: { status } });
  }
  const revisions = [];
  for (const { mappingId, rewritten } of consequences) {
    if (!rewritten) continue;
    const data = { ...listedFields(rewritten), revision: { increment: 1 } };
    const { revision } = await tx.mapping.update({ where: { id: mappingId }, data, select: { revision: true } });
    revisions.push({ mappingId, revision, document: data.document });
  }
  const common = {
    workspaceId: actor.workspaceId,
    ontologyRevision,
    author: actor.name,
    note: FOLLOWED,
  };
  await tx.mappingRevision.createMany({ data: revisions.map((revision) => ({ ...revision, ...common })) });
}

async function ruleImpactsIn(db: Db, workspaceId: string, saved: SavedOntology, after: Ontology): Promise<Impact[]> {
  const shared = await sharedMappings(db, workspaceId);
  const rules = await underReview(db, workspaceId, await currentRules(db, workspaceId), saved);
  return ruleImpacts([saved.ontology, after], [shared, shared.map(renameCarrier(saved.ontology, after))], rules);
}

/** What saving `after` would do to the workspace's mappings and rules. */
export const impactsIn = async (
  db: Db,
  workspaceId: string,
  saved: SavedOntology,
  after: Ontology,
): Promise<Impact[]> => [
  ...(await consequencesIn(db, workspaceId, saved, after)),
  ...(await ruleImpactsIn(db, workspaceId, saved, after)),
];

function previewOf(scope: Scope, before: Ontology, after: Ontology, affected: readonly Impact[]): ImpactPreview {
  const changes = diffOntologies(before, after).map(({ text }) => text);
  const impacts = affected.map(({ kind, name, before: was, status, reasons }) => ({
    kind,
    name,
    before: was,
    status,
    reasons,
  }));
  const digest = createHash('sha256')
    .update(JSON.stringify([changes, impacts]))
    .digest('hex');
  const unnamed = (impact: Impact): Impact => ({
    ...impact,
    name: `A ${impact.kind} that you cannot see`,
    reasons: [],
  });
  return { changes, digest, impacts: can(scope, 'sources', 'read') ? impacts : impacts.map(unnamed) };
}

/** Writes the next revision, and carries it into every mapping and rule. Gives its number. */
export async function storeOntology(
  tx: Db,
  actor: Actor,
  saved: SavedOntology,
  ontology: Ontology,
  consequences: readonly Consequence[],
): Promise<number> {
  const { workspaceId } = actor;
  const revision = saved.revision + 1;
  await tx.ontologyRevision.create({
    data: { workspaceId, revision, document: JSON.stringify(ontology), author: actor.name },
  });
  await tx.workspace.update({ where: { id: workspaceId }, data: { ontologyRevision: revision } });
  await recordConsequences(tx, actor, consequences, revision);
  await rewriteRetired(tx, workspaceId, renameCarrier(saved.ontology, ontology));
  await rewriteRules(tx, actor, ruleRenameCarrier(saved.ontology, ontology), FOLLOWED);
  return revision;
}

/** Saves the ontology and updates every mapping and rule in one transaction. A Save that touches any is previewed first. */
export async function saveOntology(scope: Scope, input: z.infer<typeof ontologySaveSchema>): Promise<OntologySave> {
  requireGrant(scope, 'ontology', 'write');
  refuseIssues(checkOntology(input.ontology));
  const { actor } = scope;
  const { workspaceId } = actor;
  return scope.db.$transaction(async (tx) => {
    const saved = await currentOntology(tx, workspaceId);
    if (saved.revision !== input.baseRevision) {
      throw new Refusal(
        'Someone saved the ontology after you opened it, so yours was not saved. Your edits are still on this page.',
        'stale',
      );
    }
    const ontology = withIds(input.ontology, saved.ontology);
    const consequences = await consequencesIn(tx, workspaceId, saved, ontology);
    const impacts = [...consequences, ...(await ruleImpactsIn(tx, workspaceId, saved, ontology))];
    const preview = previewOf(scope, saved.ontology, ontology, impacts);
    if (impacts.length > 0 && preview.digest !== input.acceptedImpact) return { preview };

    const revision = await storeOntology(tx, actor, saved, ontology, consequences);
    const doneCardIds = await finishCards(tx, actor, input.cardIds);
    await audit(tx, actor, 'ontology.save', `revision ${revision}`, doneCardIds);
    const broken = impacts.filter(({ status, before }) => status === 'invalid' && before !== 'invalid');
    return { ontology, revision, broken, doneCardIds };
  });
}
