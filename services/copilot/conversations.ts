import type { Card } from '../../copilot/cards/card';
import { type Actor, orMissing, requireGrant, requirePerson, type Scope } from '../access/scope';
import type { Db } from '../runtime/runtime';
import { refreshed, type StoredCard } from './cards';

const MESSAGES_SHOWN = 100;
const CONVERSATIONS_LISTED = 100;

export interface StoredMessage {
  id: number;
  role: 'user' | 'assistant';
  text: string;
  isMarkdown: boolean;
  failure?: string;
  attachments: { name: string; problem?: string }[];
  cards: StoredCard[];
}

export interface Conversation {
  id: string;
  messages: StoredMessage[];
}

export interface ConversationRow {
  id: string;
  title: string;
  updatedAt: string;
}

/** A token has one conversation, and sees no other: those may hold what its grants do not show. */
export const conversationsOf = ({
  workspaceId,
  userId,
  token,
}: Actor): { workspaceId: string; userId: string; tokenId?: string } => ({ workspaceId, userId, tokenId: token?.id });

/** A token's conversation does not take the place of the one that the person is having. */
export async function touchConversation(tx: Db, { token }: Actor, id: string): Promise<void> {
  await tx.conversation.update({
    where: { id },
    data: { updatedAt: new Date(), openedAt: token ? undefined : new Date() },
  });
}

/** The named conversation, else the one that the person last used, else a new one. */
export async function conversationIdFor(db: Db, actor: Actor, id?: string): Promise<string> {
  const found = await db.conversation.findFirst({
    where: { ...conversationsOf(actor), id },
    orderBy: { openedAt: 'desc' },
  });
  if (found || id !== undefined) return orMissing(found, 'conversation').id;
  return (
    await db.conversation.create({
      data: { ...conversationsOf(actor), ...(actor.token && { title: actor.token.name, openedAt: new Date(0) }) },
    })
  ).id;
}

export async function readConversation({ db, actor }: Scope, id: string): Promise<Conversation> {
  const rows = await db.message.findMany({
    where: { conversationId: id },
    include: { attachments: true, cards: { orderBy: { id: 'asc' } } },
    orderBy: { id: 'desc' },
    take: MESSAGES_SHOWN,
  });
  const messages: StoredMessage[] = [];
  for (const row of rows.toReversed()) {
    const cards: StoredCard[] = [];
    for (const card of row.cards) cards.push(await refreshed(db, actor, card));
    const attachments = row.attachments.map(({ name, problem }) => ({ name, problem: problem ?? undefined }));
    messages.push({
      id: row.id,
      role: row.role as StoredMessage['role'],
      text: row.text,
      isMarkdown: row.isMarkdown,
      failure: row.failure ?? undefined,
      attachments,
      cards,
    });
  }
  return { id, messages };
}

export async function currentConversation(scope: Scope): Promise<Conversation> {
  requireGrant(scope, 'ontology', 'read');
  return readConversation(scope, await scope.db.$transaction((tx) => conversationIdFor(tx, scope.actor)));
}

export async function listConversations(scope: Scope): Promise<ConversationRow[]> {
  requireGrant(scope, 'ontology', 'read');
  const where = { ...conversationsOf(scope.actor), messages: { some: {} } };
  const rows = await scope.db.conversation.findMany({
    where,
    orderBy: { updatedAt: 'desc' },
    take: CONVERSATIONS_LISTED,
  });
  return rows.map(({ id, title, updatedAt }) => ({ id, title, updatedAt: updatedAt.toISOString() }));
}

/** Makes a conversation the current one; with no id, an empty one. */
export async function switchConversation(scope: Scope, id?: string): Promise<void> {
  requireGrant(scope, 'ontology', 'read');
  requirePerson(scope);
  const { actor } = scope;
  await scope.db.$transaction(async (tx) => {
    const empty = id
      ? undefined
      : await tx.conversation.findFirst({
          where: { ...conversationsOf(actor), tokenId: null, messages: { none: {} } },
        });
    const target = id ? await conversationIdFor(tx, actor, id) : empty?.id;
    if (target) await tx.conversation.update({ where: { id: target }, data: { openedAt: new Date() } });
    else
      await tx.conversation.create({
        data: { workspaceId: actor.workspaceId, userId: actor.userId, openedAt: new Date() },
      });
  });
}

export async function deleteConversation(scope: Scope, id: string): Promise<void> {
  requireGrant(scope, 'ontology', 'read');
  await scope.db.conversation.deleteMany({ where: { id: await conversationIdFor(scope.db, scope.actor, id) } });
}

export async function storeCards(
  tx: Db,
  { workspaceId }: Actor,
  messageId: number,
  cards: readonly Card[],
): Promise<void> {
  for (const card of cards) await tx.card.create({ data: { workspaceId, messageId, document: JSON.stringify(card) } });
}
