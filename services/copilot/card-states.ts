import type { Card } from '../../copilot/cards/card';
import { type Status, statusWord } from '../../engine/model/status';
import { quoted } from '../../engine/model/wording';
import type { Prisma } from '../../prisma/generated/client';
import type { Actor } from '../access/scope';
import { currentRules } from '../rules/stored-rules';
import type { Db } from '../runtime/runtime';

/** Cards belong to the person whose conversation they are in. */
export const cardsOf = ({ workspaceId, userId, token }: Actor): Prisma.CardWhereInput => ({
  workspaceId,
  message: { conversation: { userId, tokenId: token?.id } },
});

/** Marks the applied cards among these as saved, and gives their ids in the order given. */
export async function finishCards(tx: Db, actor: Actor, ids: readonly string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const where = { ...cardsOf(actor), id: { in: [...ids] }, state: 'applied' };
  const found = await tx.card.findMany({ where, select: { id: true } });
  await tx.card.updateMany({ where, data: { state: 'done' } });
  return ids.filter((id) => found.some((card) => card.id === id));
}

/** Why a card no longer holds, if what it was checked against has been saved since. */
export async function whyOutdated(db: Db, { workspaceId }: Actor, card: Card): Promise<string | undefined> {
  const { ontologyRevision } = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const restsOnOntology = card.kind !== 'page-action' || card.action === 'review';
  if (restsOnOntology && ontologyRevision !== card.ontologyRevision)
    return 'The ontology was saved after this card was made.';

  if (card.kind === 'rules' && (await currentRules(db, workspaceId)).revision !== card.rulesRevision)
    return 'The rules were saved after this card was made.';

  const target = card.kind === 'page-action' ? card.target : card.kind === 'mapping' ? card.saved : undefined;
  if (!target) return undefined;
  const row = await db.mapping.findFirst({
    where: { id: target.id, workspaceId },
    select: { name: true, revision: true, status: true },
  });
  if (!row) return 'The mapping was deleted after this card was made.';
  if (row.revision !== target.revision) return `The mapping ${quoted(row.name)} was saved after this card was made.`;
  const statusChanged = card.kind === 'page-action' && row.status !== card.target.status;
  return statusChanged
    ? `The mapping ${quoted(row.name)} became ${statusWord(row.status as Status)} after this card was made.`
    : undefined;
}
