import type { z } from 'zod';
import type { Card } from '../../copilot/cards/card';
import { afterOntologySave } from '../../copilot/follow-up';
import type { Impact } from '../../engine/model/status';
import type { Scope } from '../access/scope';
import type { SavedOntology } from '../ontology/read-ontology';
import { type ImpactPreview, type ontologySaveSchema, saveOntology } from '../ontology/save-ontology';
import { conversationIdFor, storeCards, touchConversation } from './conversations';
import { workspaceView } from './workspace-view';

export type OntologyPageSave = { preview: ImpactPreview } | (SavedOntology & { hasFollowUp: boolean });

async function followUp(scope: Scope, cardIds: readonly string[], broken: readonly Impact[]): Promise<boolean> {
  const { db, actor } = scope;
  const rows = await db.card.findMany({
    where: { id: { in: [...cardIds] } },
    include: { message: true },
    orderBy: { id: 'asc' },
  });
  const applied = rows.map(({ document }): Card => JSON.parse(document)).filter((card) => card.kind === 'ontology');
  if (broken.length === 0 && !applied.some(({ next }) => next)) return false;

  const conversationId = await db.$transaction((tx) =>
    conversationIdFor(tx, actor, rows.at(-1)?.message.conversationId),
  );
  const { sentences, cards } = await afterOntologySave(
    await workspaceView(scope, { page: 'ontology' }, conversationId),
    applied,
    broken,
  );
  if (sentences.length === 0) return false;
  await db.$transaction(async (tx) => {
    const { id } = await tx.message.create({
      data: { workspaceId: actor.workspaceId, conversationId, role: 'assistant', text: sentences.join('\n\n') },
    });
    await storeCards(tx, actor, id, cards);
    await touchConversation(tx, actor, conversationId);
    await tx.conversation.updateMany({
      where: { id: conversationId, title: '' },
      data: { title: 'After an ontology Save' },
    });
  });
  return true;
}

/** Saves the ontology, then has the copilot propose the mapping change that it kept, and repairs. */
export async function saveAndFollowUp(
  scope: Scope,
  input: z.infer<typeof ontologySaveSchema>,
): Promise<OntologyPageSave> {
  const saved = await saveOntology(scope, input);
  if ('preview' in saved) return saved;
  // The Save has been made; a fault in what follows must not report it as failed.
  const hasFollowUp = await followUp(scope, saved.doneCardIds, saved.broken).catch((error) => {
    scope.log.error(error, 'The copilot could not follow up an ontology Save');
    return false;
  });
  return { ontology: saved.ontology, revision: saved.revision, hasFollowUp };
}
