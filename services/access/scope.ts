import { type Access, allows, type Grant, type Grants, lacksGrant } from '../../engine/model/grants';
import { Refusal } from '../../engine/model/refusal';
import type { Db, Runtime } from '../runtime/runtime';

export interface Actor {
  userId: string;
  workspaceId: string;
  name: string;
  email: string;
  isAdmin: boolean;
  grants: Grants;
}

/** Whom stored work is put down to: a person, or a schedule. */
export type Author = Pick<Actor, 'workspaceId' | 'userId' | 'name'>;

/** A runtime and the person who acts in it. Every service takes one, and stays inside that person's workspace. */
export interface Scope extends Runtime {
  actor: Actor;
}

export const can = ({ actor }: Scope, grant: Grant, level: Access): boolean => allows(actor.grants, grant, level);

export function requireGrant(scope: Scope, grant: Grant, level: Access): void {
  if (!can(scope, grant, level)) throw new Refusal(lacksGrant(grant, level), 'forbidden');
}

/** Sources are shown to whoever edits mappings, and to whoever only brings data. */
export function requireSourceAccess(scope: Scope): void {
  if (!can(scope, 'data', 'read')) requireGrant(scope, 'sources', 'read');
}

export function requireAdmin({ actor }: Scope): void {
  if (!actor.isAdmin) throw new Refusal('Only an administrator can do that.', 'forbidden');
}

export function orMissing<T>(found: T | null | undefined, what: string): T {
  if (found === null || found === undefined)
    throw new Refusal(`That ${what} does not exist, or no longer does.`, 'missing');
  return found;
}

export async function audit(tx: Db, actor: Author, action: string, subject: string, cardId?: string): Promise<void> {
  const { workspaceId, userId, name: author } = actor;
  await tx.auditEntry.create({ data: { workspaceId, userId, author, action, subject, cardId } });
}
