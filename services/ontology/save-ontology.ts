import { createHash } from 'node:crypto';
import { z } from 'zod';
import { renameCarrier } from '../../engine/model/carry-renames';
import { checkOntology } from '../../engine/model/check-ontology';
import { distinct, groupBy } from '../../engine/model/collections';
import { diffOntologies } from '../../engine/model/diff-ontology';
import { refuseIssues } from '../../engine/model/document';
import { type Consequence, consequencesOf } from '../../engine/model/impact';
import { type Ontology, ontologySchema } from '../../engine/model/ontology';
import { withIds } from '../../engine/model/ontology-ids';
import { Refusal } from '../../engine/model/refusal';
import type { Impact, Status } from '../../engine/model/status';
import { type Actor, audit, can, requireGrant, type Scope } from '../access/scope';
import { finishCards } from '../copilot/card-states';
import { listedFields } from '../mappings/mapping-rows';
import type { Db } from '../runtime/runtime';
import { currentOntology, ontologyAt, type SavedOntology } from './read-ontology';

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

export type OntologySave = { preview: ImpactPreview } | (SavedOntology & { broken: string[]; doneCardIds: string[] });

/** What saving `after` would do to the workspace's mappings. */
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
  const ontologies = new Map([[saved.revision, saved.ontology]]);
  for (const revision of distinct(rows.map(({ reviewedOn }) => reviewedOn))) {
    if (!ontologies.has(revision)) ontologies.set(revision, await ontologyAt(db, workspaceId, revision));
  }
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
  for (const [status, group] of groupBy(consequences, (consequence) => consequence.status)) {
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
    note: 'Followed a rename in the ontology',
  };
  await tx.mappingRevision.createMany({ data: revisions.map((revision) => ({ ...revision, ...common })) });
}

async function renameRetired(tx: Db, workspaceId: string, before: Ontology, after: Ontology): Promise<void> {
  const carry = renameCarrier(before, after);
  for (const { id, document } of await tx.retiredMapping.findMany({ where: { workspaceId } })) {
    const renamed = JSON.stringify(carry(JSON.parse(document)));
    if (renamed !== document) await tx.retiredMapping.update({ where: { id }, data: { document: renamed } });
  }
}

function previewOf(
  scope: Scope,
  before: Ontology,
  after: Ontology,
  consequences: readonly Consequence[],
): ImpactPreview {
  const changes = diffOntologies(before, after).map(({ text }) => text);
  const impacts = consequences.map(({ rewritten: _, ...impact }) => impact);
  const digest = createHash('sha256')
    .update(JSON.stringify([changes, impacts]))
    .digest('hex');
  const unnamed = (impact: Impact, index: number): Impact => ({
    ...impact,
    mappingId: `${index}`,
    name: 'A mapping that you cannot see',
    reasons: [],
  });
  return { changes, digest, impacts: can(scope, 'sources', 'read') ? impacts : impacts.map(unnamed) };
}

/** Saves the ontology and updates every mapping in one transaction. A Save that touches mappings is previewed first. */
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
    const preview = previewOf(scope, saved.ontology, ontology, consequences);
    if (consequences.length > 0 && preview.digest !== input.acceptedImpact) return { preview };

    const revision = saved.revision + 1;
    await tx.ontologyRevision.create({
      data: { workspaceId, revision, document: JSON.stringify(ontology), author: actor.name },
    });
    await tx.workspace.update({ where: { id: workspaceId }, data: { ontologyRevision: revision } });
    await recordConsequences(tx, actor, consequences, revision);
    await renameRetired(tx, workspaceId, saved.ontology, ontology);
    const doneCardIds = await finishCards(tx, actor, input.cardIds);
    await audit(tx, actor, 'ontology.save', `revision ${revision}`, doneCardIds.at(-1));
    const broken = consequences
      .filter(({ status, before }) => status === 'invalid' && before !== 'invalid')
      .map(({ name }) => name);
    return { ontology, revision, broken, doneCardIds };
  });
}
