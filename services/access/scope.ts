import type { Role } from '../../engine/model/grants';
import { type Access, allows, GRANT_NAMES, type Grant, lacksGrant } from '../../engine/model/grants';
import { Refusal } from '../../engine/model/refusal';
import type { Engine } from '../../engine/run/engine';
import type { Db, Runtime } from '../runtime/runtime';

export type TokenKind = 'api' | 'assistant';

export interface Actor extends Role {
  userId: string;
  workspaceId: string;
  name: string;
  email: string;
  /** Set when it is a program that acts for the person. */
  token?: { id: string; name: string; kind: TokenKind };
}

/** Whom stored work is put down to: a person, or a schedule. */
export type Author = Pick<Actor, 'workspaceId' | 'userId' | 'name' | 'token'>;

/** What a job keeps of the person who ordered it. */
export const authorOf = ({ workspaceId, userId, name, token }: Actor): Author => ({ workspaceId, userId, name, token });

/** A runtime and the person who acts in it. Every service takes one, and stays inside that person's workspace. */
export interface Scope extends Runtime {
  actor: Actor;
  engine: Engine;
}

export const roleOf = ({ isAdmin, grants }: { isAdmin: boolean; grants: string }): Role => ({
  isAdmin,
  grants: JSON.parse(grants),
});

export const scopeOf = (runtime: Runtime, actor: Actor): Scope => ({
  ...runtime,
  actor,
  engine: runtime.engineFor(actor.workspaceId),
});

export const can = ({ actor }: Scope, grant: Grant, level: Access): boolean => allows(actor.grants, grant, level);

export function requireGrant(scope: Scope, grant: Grant, level: Access): void {
  if (can(scope, grant, level)) return;
  // Nobody can add to a token's grants.
  const forToken = `You need ${level} access to ${GRANT_NAMES[grant]} for that. Use a token that has it, and whose owner does.`;
  throw new Refusal(scope.actor.token ? forToken : lacksGrant(grant, level), 'forbidden');
}

/** Sources are shown to whoever edits mappings, and to whoever only brings data. */
export function requireSourceAccess(scope: Scope): void {
  if (!can(scope, 'data', 'read')) requireGrant(scope, 'sources', 'read');
}

export function requireAdmin({ actor }: Scope): void {
  if (actor.isAdmin) return;
  const hint = actor.token ? ' Use a token that was created with Administrator switched on.' : '';
  throw new Refusal(`Only an administrator can do that.${hint}`, 'forbidden');
}

/** For what reaches beyond a token's workspace or lifetime. */
export function requirePerson({ actor }: Scope): void {
  if (actor.token) throw new Refusal('A token cannot do that. Sign in to the console.', 'forbidden');
}

export function orMissing<T>(found: T | null | undefined, what: string): T {
  if (found === null || found === undefined)
    throw new Refusal(`That ${what} does not exist, or no longer does.`, 'missing');
  return found;
}

export interface AuditedCard {
  id: string;
  title: string;
  /** The outside assistant that proposed it. */
  assistant?: string;
}

export async function audit(
  tx: Db,
  actor: Author,
  action: string,
  subject: string,
  cardIds: readonly string[] = [],
): Promise<void> {
  const { workspaceId, userId, name: author, token } = actor;
  const rows = cardIds.length
    ? await tx.card.findMany({
        where: { id: { in: [...cardIds] } },
        include: { message: { include: { conversation: true } } },
        orderBy: { id: 'asc' },
      })
    : [];
  const cards = rows.map(
    ({ id, document, message: { conversation } }): AuditedCard => ({
      id,
      title: JSON.parse(document).title,
      assistant: conversation.tokenId ? conversation.title : undefined,
    }),
  );
  await tx.auditEntry.create({
    data: { workspaceId, userId, author, action, subject, token: token?.name, cards: JSON.stringify(cards) },
  });
}
