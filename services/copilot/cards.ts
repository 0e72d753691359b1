import { type ActionCard, type Card, type CardState, LIVE_STATES } from '../../copilot/cards/card';
import { Refusal } from '../../engine/model/refusal';
import type { Card as CardRow } from '../../prisma/generated/client';
import { type Actor, orMissing, requireGrant, type Scope } from '../access/scope';
import { actOnMapping } from '../mappings/mapping-actions';
import { findMapping } from '../mappings/mapping-rows';
import { currentOntology } from '../ontology/read-ontology';
import type { Db } from '../runtime/runtime';
import { cardsOf, whyOutdated } from './card-states';

export interface StoredCard<C extends Card = Card> {
  id: string;
  state: CardState;
  /** Why it is outdated. */
  reason?: string;
  card: C;
}

/** Reads a card, and records it if it has become outdated. */
export async function refreshed(db: Db, actor: Actor, { id, state, reason, document }: CardRow): Promise<StoredCard> {
  const card: Card = JSON.parse(document);
  const outdated = LIVE_STATES.includes(state as CardState) ? await whyOutdated(db, actor, card) : undefined;
  if (!outdated) return { id, card, state: state as CardState, reason: reason ?? undefined };
  await db.card.updateMany({
    where: { id, state: { in: LIVE_STATES } },
    data: { state: 'outdated', reason: outdated },
  });
  return { id, card, state: 'outdated', reason: outdated };
}

const findCard = async (db: Db, actor: Actor, id: string): Promise<StoredCard> =>
  refreshed(db, actor, orMissing(await db.card.findFirst({ where: { ...cardsOf(actor), id } }), 'card'));

const doneAlready = (): Refusal => new Refusal('This card has been carried out already.', 'stale');

function whyUnusable({ state, reason }: StoredCard): Refusal | undefined {
  if (state === 'outdated') return new Refusal(`${reason} Ask the copilot again.`, 'stale');
  if (state === 'done') return doneAlready();
  return state === 'dismissed' ? new Refusal('This card was dismissed.', 'stale') : undefined;
}

function requireCardGrant(scope: Scope, { kind }: Card): void {
  requireGrant(scope, 'ontology', kind === 'ontology' ? 'write' : 'read');
  if (kind !== 'ontology') requireGrant(scope, 'sources', 'write');
}

/** Runs `act` on a card that still holds. The refusal is thrown after the commit, so that "outdated" is kept. */
async function withLiveCard<T>(scope: Scope, id: string, act: (tx: Db, stored: StoredCard) => Promise<T>): Promise<T> {
  const result = await scope.db.$transaction(async (tx) => {
    const stored = await findCard(tx, scope.actor, id);
    const refusal = whyUnusable(stored);
    return refusal ? { refusal } : { value: await act(tx, stored) };
  });
  if (result.refusal) throw result.refusal;
  return result.value;
}

/** Records what the person did with a card in the browser. Applying checks grants and freshness again. */
export function setCardState(scope: Scope, id: string, state: 'applied' | 'undone' | 'dismissed'): Promise<void> {
  return withLiveCard(scope, id, async (tx, { card }) => {
    if (state === 'applied') requireCardGrant(scope, card);
    await tx.card.update({ where: { id }, data: { state } });
  });
}

function asAction(scope: Scope, card: Card): ActionCard {
  requireCardGrant(scope, card);
  if (card.kind !== 'page-action') throw new Refusal('That card is applied in an editor, not confirmed here.');
  return card;
}

/** What the confirmation shows. Reading it does nothing. */
export const getActionCard = (scope: Scope, id: string): Promise<ActionCard> =>
  withLiveCard(scope, id, async (_, { card }) => asAction(scope, card));

/** Carries out an action card at most once: the action and the card's state commit together. */
export function confirmAction(scope: Scope, id: string): Promise<string> {
  const { actor } = scope;
  return withLiveCard(scope, id, async (tx, { card }) => {
    const { action, target } = asAction(scope, card);
    const { count } = await tx.card.updateMany({ where: { id, state: { in: LIVE_STATES } }, data: { state: 'done' } });
    if (count === 0) throw doneAlready();
    return actOnMapping(
      tx,
      actor,
      action,
      await findMapping(tx, actor, target.id),
      await currentOntology(tx, actor.workspaceId),
      id,
    );
  });
}
