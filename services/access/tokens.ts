// Tokens with which programs act for a member: `api` ones over REST, and `assistant` ones over MCP.
import { z } from 'zod';
import { sameDocument } from '../../engine/model/document';
import { describeRole, type Role, sharedRole } from '../../engine/model/grants';
import { Refusal } from '../../engine/model/refusal';
import { roleSchema } from '../../engine/model/role-schema';
import type { Runtime } from '../runtime/runtime';
import { hashToken, newToken } from '../secrets';
import { audit, orMissing, requirePerson, roleOf, type Scope, scopeOf, type TokenKind } from './scope';

const MOST_EACH = 100;
const USE_NOTED_EVERY_MS = 60_000;

export const newTokenSchema = roleSchema.extend({
  name: z.string().trim().min(1, 'The token needs a name.').max(100),
  kind: z.enum(['api', 'assistant']),
  days: z.int().min(1).max(3_650).nullable().describe('How long it works; null for until it is revoked'),
});

export interface TokenRow extends Role {
  id: string;
  name: string;
  kind: TokenKind;
  owner: string;
  createdAt: string;
  expiresAt?: string;
  lastUsedAt?: string;
}

/** An administrator sees and revokes everyone's. */
const managedBy = ({ actor: { workspaceId, userId, isAdmin } }: Scope): { workspaceId: string; userId?: string } => ({
  workspaceId,
  userId: isAdmin ? undefined : userId,
});

export async function listTokens(scope: Scope): Promise<TokenRow[]> {
  requirePerson(scope);
  const where = managedBy(scope);
  // Including each token's member would bind two parameters for each, and SQLite takes 999.
  const [members, tokens] = await scope.db.$transaction(
    async (tx) =>
      [
        await tx.member.findMany({ where, include: { user: true } }),
        await tx.apiToken.findMany({ where, orderBy: { id: 'desc' } }),
      ] as const,
  );
  const owners = new Map(members.map((member) => [member.userId, member]));
  return tokens.map((row) => {
    const member = orMissing(owners.get(row.userId), 'member');
    return {
      ...sharedRole(roleOf(row), roleOf(member)),
      id: row.id,
      name: row.name,
      kind: row.kind as TokenKind,
      owner: member.user.name,
      createdAt: row.createdAt.toISOString(),
      expiresAt: row.expiresAt?.toISOString(),
      lastUsedAt: row.lastUsedAt?.toISOString(),
    };
  });
}

/** Gives the token, which is not shown again. */
export async function createToken(
  scope: Scope,
  { name, kind, days, ...role }: z.infer<typeof newTokenSchema>,
): Promise<string> {
  requirePerson(scope);
  const { actor } = scope;
  if (!sameDocument(sharedRole(role), sharedRole(role, actor)))
    throw new Refusal('A token cannot have more access than you have.', 'forbidden');
  if (kind === 'assistant' && role.grants.ontology === 'none')
    throw new Refusal('An assistant needs read access to the ontology.');
  const token = `mw_${newToken()}`;
  const owner = { workspaceId: actor.workspaceId, userId: actor.userId };
  await scope.db.$transaction(async (tx) => {
    if ((await tx.apiToken.count({ where: owner })) >= MOST_EACH)
      throw new Refusal(`You have ${MOST_EACH} tokens, which is the limit. Revoke one.`);
    await tx.apiToken.create({
      data: {
        ...owner,
        name,
        kind,
        tokenHash: hashToken(token),
        isAdmin: role.isAdmin,
        grants: JSON.stringify(role.grants),
        expiresAt: days ? new Date(Date.now() + days * 86_400_000) : null,
      },
    });
    await audit(tx, actor, 'token.create', `${name}: ${describeRole(role)}`);
  });
  return token;
}

export async function revokeToken(scope: Scope, id: string): Promise<void> {
  requirePerson(scope);
  await scope.db.$transaction(async (tx) => {
    const { name } = orMissing(await tx.apiToken.findFirst({ where: { ...managedBy(scope), id } }), 'token');
    await tx.apiToken.delete({ where: { id } });
    await audit(tx, scope.actor, 'token.revoke', name);
  });
}

const WRONG_KIND: Record<TokenKind, string> = {
  api: 'An assistant’s token works only at /mcp. Create a token for the API.',
  assistant:
    'MCP takes only an assistant’s token, which can read and propose but not save. Create one on the Account page.',
};

export async function scopeForToken(runtime: Runtime, token: string, kind: TokenKind): Promise<Scope> {
  const row = await runtime.db.apiToken.findUnique({
    where: { tokenHash: hashToken(token) },
    include: { member: { include: { user: true } } },
  });
  if (!row || (row.expiresAt && row.expiresAt < new Date()))
    throw new Refusal('The token is unknown, revoked or expired.', 'signed_out');
  if (row.kind !== kind) throw new Refusal(WRONG_KIND[kind], 'forbidden');
  const { id, workspaceId, userId, member } = row;
  if (Date.now() - Number(row.lastUsedAt) > USE_NOTED_EVERY_MS)
    await runtime.db.apiToken
      .updateMany({ where: { id }, data: { lastUsedAt: new Date() } })
      .catch((error) => runtime.log.warn(error, 'Could not note a token’s use'));
  const { name, email } = member.user;
  return scopeOf(runtime, {
    workspaceId,
    userId,
    name,
    email,
    ...sharedRole(roleOf(row), roleOf(member)),
    token: { id, name: row.name, kind },
  });
}
