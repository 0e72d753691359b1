import { z } from 'zod';
import { converse, type TurnRequest } from '../../copilot/converse';
import { pageStateSchema } from '../../copilot/view';
import { LIMITS } from '../../engine/model/limits';
import { Refusal } from '../../engine/model/refusal';
import { formatCount } from '../../engine/model/wording';
import { orMissing, requireGrant, type Scope } from '../access/scope';
import type { Db } from '../runtime/runtime';
import { ownUpload } from '../sources/files';
import type { StoredMessage } from './conversations';
import { conversationIdFor, readConversation, storeCards, touchConversation } from './conversations';
import { modelFor } from './model-settings';
import { workspaceView } from './workspace-view';

const TITLE_LENGTH = 80;
/** Stands until the turn ends, so that it is what remains if the server stops in the middle. */
const CUT_OFF = 'Stopped.';

/** PostgreSQL's text cannot hold a NUL. */
const storable = (text: string): string => text.replaceAll('\0', '');

const attachmentSchema = z.union([
  z.object({ id: z.string() }),
  z.object({ name: z.string().max(300), problem: z.string().max(1_000) }),
]);

/** The server holds the history: the browser sends only the new message and the page's state. */
export const chatRequestSchema = z.object({
  conversationId: z.string(),
  state: pageStateSchema,
  /** Absent to try the last message again. */
  message: z
    .object({
      text: z
        .string()
        .overwrite(storable)
        .trim()
        .min(1)
        .max(LIMITS.messageLength, `A message has at most ${formatCount(LIMITS.messageLength)} characters.`),
      attachments: z.array(attachmentSchema).max(20).default([]),
    })
    .optional(),
});

export type ChatRequest = z.infer<typeof chatRequestSchema>;

async function recordQuestion(
  tx: Db,
  { actor }: Scope,
  conversationId: string,
  { text, attachments }: NonNullable<ChatRequest['message']>,
): Promise<void> {
  const { workspaceId } = actor;
  const { id: messageId } = await tx.message.create({ data: { workspaceId, conversationId, role: 'user', text } });
  for (const attachment of attachments) {
    const data =
      'id' in attachment
        ? { fileId: attachment.id, name: (await ownUpload(tx, actor, attachment.id)).name }
        : attachment;
    await tx.attachment.create({ data: { workspaceId, messageId, ...data } });
  }
  await tx.conversation.updateMany({
    where: { id: conversationId, title: '' },
    data: { title: text.slice(0, TITLE_LENGTH) },
  });
}

async function dropFailedReply(tx: Db, conversationId: string): Promise<void> {
  const last = await tx.message.findFirst({ where: { conversationId }, orderBy: { id: 'desc' } });
  if (!last?.failure) throw new Refusal('There is no failed reply to try again.');
  await tx.message.delete({ where: { id: last.id } });
}

type Listeners = Pick<TurnRequest, 'signal' | 'onText' | 'onTool' | 'timeoutMs'>;

/** Stores the person's message, and gives the function that answers it. Refusals come before any streaming. */
export async function startTurn(
  scope: Scope,
  { state, message, ...request }: ChatRequest,
): Promise<(listeners?: Listeners) => Promise<void>> {
  requireGrant(scope, 'ontology', 'read');
  const { db, actor, log } = scope;
  await scope.throttle.count('copilot', actor.userId);
  const { conversationId, id: messageId } = await db.$transaction(async (tx) => {
    const id = await conversationIdFor(tx, actor, request.conversationId);
    await (message ? recordQuestion(tx, scope, id, message) : dropFailedReply(tx, id));
    await touchConversation(tx, actor, id);
    return tx.message.create({
      data: { workspaceId: actor.workspaceId, conversationId: id, role: 'assistant', text: '', failure: CUT_OFF },
    });
  });

  return async (listeners) => {
    const earlier = (await readConversation(scope, conversationId)).messages.filter(({ id }) => id < messageId);
    const model = await modelFor(scope);
    const { text, cards, failure, fault } = await converse({
      view: await workspaceView(scope, state, conversationId),
      model,
      history: earlier,
      outcomes: earlier
        .flatMap((said) => said.cards)
        .map((stored) => ({ title: stored.card.title, state: stored.state })),
      ...listeners,
    });
    if (fault) log.error(fault, 'A copilot tool failed');
    await db.$transaction(async (tx) => {
      // The conversation may have been deleted, or the turn retried, in the meantime.
      const { count } = await tx.message.updateMany({
        where: { id: messageId },
        data: { text: storable(text), isMarkdown: model !== undefined, failure: failure ?? null },
      });
      if (count) await storeCards(tx, actor, messageId, cards);
    });
  };
}

/** A whole turn, for a caller that does not stream. */
export async function askCopilot(scope: Scope, request: ChatRequest): Promise<StoredMessage> {
  await (await startTurn(scope, request))();
  return orMissing((await readConversation(scope, request.conversationId)).messages.at(-1), 'conversation');
}
