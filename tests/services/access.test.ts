import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ALL_GRANTS } from '~/engine/model/grants';
import { listAudit } from '~/services/access/audit-trail';
import { acceptInvitation, invite } from '~/services/access/invitations';
import { removeMember, setRole } from '~/services/access/members';
import { changePassword, completeReset, resetPassword } from '~/services/access/passwords';
import { scopeFor, signIn } from '~/services/access/sign-in';
import { createToken, listTokens, revokeToken, scopeForToken } from '~/services/access/tokens';
import { createWorkspace, deleteWorkspace, listWorkspaces, switchWorkspace } from '~/services/access/workspaces';
import { csv, person } from '../support/documents';
import { ADMINISTRATOR, NONE } from '../support/team';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();

test('an invitation works once, gives its grants, and removal ends the session', async () => {
  const { scope } = await workspace();
  const grants = { ...NONE, data: 'read' };
  const token = await invite(scope, 'new@example.com', { isAdmin: false, grants });
  const account = { name: 'New', email: 'other@example.com', password: 'a long enough password' };
  const tries = await Promise.allSettled([
    acceptInvitation(scope, token, account),
    acceptInvitation(scope, token, account),
  ]);
  expect(tries.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  const headers = new Headers({
    cookie: tries
      .find(({ value }) => value)
      .value.getSetCookie()[0]
      .split(';')[0],
  });
  const { actor } = await scopeFor(scope, headers);
  expect(actor).toMatchObject({ email: 'new@example.com', isAdmin: false, grants });
  await removeMember(scope, actor.userId);
  expect(await scopeFor(scope, headers)).toBeUndefined();
});

test('the last administrator stays one', async () => {
  const { scope } = await workspace();
  await expect(setRole(scope, scope.actor.userId, { isAdmin: false, grants: ALL_GRANTS })).rejects.toThrow(
    'needs an administrator',
  );
  await expect(removeMember(scope, scope.actor.userId)).rejects.toThrow('needs an administrator');
});

const PASSWORD = 'a long enough password';
const headersOf = (cookies) => new Headers({ cookie: cookies.getSetCookie()[0].split(';')[0] });

/** Someone with an account of their own, who is signed in. */
async function newcomer(scope, role = { isAdmin: false, grants: ALL_GRANTS }, email = `${randomUUID()}@example.com`) {
  const headers = headersOf(
    await acceptInvitation(scope, await invite(scope, email, role), { name: 'New', password: PASSWORD }),
  );
  return { email, headers, scope: await scopeFor(scope, headers) };
}

test('one account joins a second workspace with its own password, and has each one’s grants there', async () => {
  const [first, second] = [(await workspace()).scope, (await workspace()).scope];
  const { email, headers, scope } = await newcomer(first);
  const token = await invite(second, email, { isAdmin: false, grants: NONE });
  await expect(acceptInvitation(second, token, { name: 'Other', password: 'some other password' })).rejects.toThrow(
    'do not match',
  );
  await acceptInvitation(second, token, { password: PASSWORD });
  const actor = async (id?) => (await scopeFor(first, headers, id)).actor;
  expect(await actor()).toMatchObject({ workspaceId: second.actor.workspaceId, grants: NONE });
  await switchWorkspace(scope, first.actor.workspaceId);
  expect([(await actor()).grants, (await actor(second.actor.workspaceId)).grants]).toEqual([ALL_GRANTS, NONE]);
  await removeMember(first, scope.actor.userId);
  expect((await actor()).workspaceId).toBe(second.actor.workspaceId);
  await expect(actor(first.actor.workspaceId)).rejects.toThrow('not a member');
});

test('changing a password needs the old one, and ends the other sessions', async () => {
  const { email, headers, scope } = await newcomer((await workspace()).scope);
  const other = headersOf(await signIn(scope, { email, password: PASSWORD }));
  const password = 'quite another password';
  await expect(changePassword(scope, { current: 'wrong', password }, headers)).rejects.toThrow('not your current');
  await changePassword(scope, { current: PASSWORD, password }, headers);
  expect([await scopeFor(scope, other), (await scopeFor(scope, headers)).actor.email]).toEqual([undefined, email]);
  await expect(signIn(scope, { email, password: PASSWORD })).rejects.toThrow('do not match');
  await signIn(scope, { email, password });
});

test('a reset link works once, and never opens a workspace that its maker does not run', async () => {
  const [first, second] = [(await workspace()).scope, (await workspace()).scope];
  const { email, headers, scope } = await newcomer(first);
  const { userId } = scope.actor;
  const token = await resetPassword(first, userId);
  await expect(completeReset(first, token, 'short')).rejects.toThrow('at least');
  const fresh = headersOf(await completeReset(first, token, PASSWORD));
  expect([await scopeFor(first, headers), (await scopeFor(first, fresh)).actor.email]).toEqual([undefined, email]);
  await expect(completeReset(first, token, PASSWORD)).rejects.toThrow('has been used');

  const kept = await resetPassword(first, userId);
  await acceptInvitation(second, await invite(second, email, ADMINISTRATOR), { password: PASSWORD });
  await expect(completeReset(first, kept, PASSWORD)).rejects.toThrow('has been used');
  await expect(resetPassword(first, userId)).rejects.toThrow('do not administer');
});

test('guessing at one account’s password is cut off', async () => {
  const { email, scope } = await newcomer((await workspace()).scope);
  const guesses = await Promise.all(
    Array.from({ length: 14 }, () =>
      signIn(scope, { email: email.toUpperCase(), password: 'a guess' }).catch(({ kind }) => kind),
    ),
  );
  expect(guesses.filter((kind) => kind === 'too_many')).toHaveLength(4);
});

test('a token has no more than its member has now, and ends with its time, revocation or member', async () => {
  const admin = (await workspace()).scope;
  const { scope } = await newcomer(admin, { isAdmin: false, grants: { ...NONE, data: 'write' } });
  const create = (more = {}) =>
    createToken(scope, { name: 'Cron', kind: 'api', days: 1, isAdmin: false, grants: scope.actor.grants, ...more });
  for (const more of [{ isAdmin: true }, { grants: ALL_GRANTS }])
    await expect(create(more)).rejects.toThrow('more access');
  const [expired, revoked, kept] = [await create(), await create(), await create({ days: null })];
  expect(JSON.stringify(await scope.db.apiToken.findMany())).not.toContain(kept);
  const [, second, third] = await listTokens(admin);
  await revokeToken(admin, second.id);
  await scope.db.apiToken.update({ where: { id: third.id }, data: { expiresAt: new Date(1) } });
  for (const token of [expired, revoked])
    await expect(scopeForToken(scope, token, 'api')).rejects.toMatchObject({ kind: 'signed_out' });
  await setRole(admin, scope.actor.userId, { isAdmin: false, grants: { ...ALL_GRANTS, data: 'read' } });
  expect((await scopeForToken(scope, kept, 'api')).actor.grants).toEqual({ ...NONE, data: 'read' });
  await removeMember(admin, scope.actor.userId);
  await expect(scopeForToken(scope, kept, 'api')).rejects.toMatchObject({ kind: 'signed_out' });
});

test('deleting a workspace takes its files and its sole members, and leaves the others', async () => {
  const admin = await workspace();
  const { scope } = admin;
  await admin.addMapping('hr', { nodes: [person()] }, csv('id', 'A'));
  await admin.load();
  await admin.ask('Map this file', { file: ['b.csv', csv('id', 'B')] });
  const { headers } = await newcomer(scope);
  await expect(deleteWorkspace(scope, 'Test')).rejects.toThrow('only workspace');
  const id = await createWorkspace(scope, 'Second');
  await deleteWorkspace(scope, 'Test');
  expect([
    await listWorkspaces(scope),
    await scopeFor(scope, headers),
    existsSync(scope.engine.store.options.root),
  ]).toEqual([[{ id, name: 'Second' }], undefined, false]);
});

test('the copilot takes only so many requests a minute from one person', async () => {
  const admin = await workspace();
  for (let count = 0; count < 59; count += 1) await admin.scope.throttle.count('copilot', admin.scope.actor.userId);
  await admin.ask('What can you do?');
  await expect(admin.ask('What can you do?')).rejects.toMatchObject({ kind: 'too_many' });
  expect((await (await admin.colleague()).ask('What can you do?')).failure).toBeUndefined();
});

test('an administrator’s links end with their office', async () => {
  const { scope } = await workspace();
  const [leaver, member] = [(await newcomer(scope, ADMINISTRATOR)).scope, (await newcomer(scope)).scope];
  const [invitation, reset] = [
    await invite(leaver, 'back@example.com', ADMINISTRATOR),
    await resetPassword(leaver, member.actor.userId),
  ];
  await setRole(scope, leaver.actor.userId, { isAdmin: false, grants: ALL_GRANTS });
  await expect(acceptInvitation(scope, invitation, { name: 'Back', password: PASSWORD })).rejects.toThrow('withdrawn');
  await expect(completeReset(scope, reset, PASSWORD)).rejects.toThrow('has been used');
});

test('an administrator sees the tokens of more than a thousand members', async () => {
  const { scope } = await workspace();
  const ids = Array.from({ length: 1_100 }, () => randomUUID());
  const members = ids.map((userId) => ({
    userId,
    workspaceId: scope.actor.workspaceId,
    isAdmin: false,
    grants: JSON.stringify(NONE),
  }));
  await scope.db.user.createMany({ data: ids.map((id) => ({ id, name: id, email: `${id}@example.com` })) });
  await scope.db.member.createMany({ data: members });
  await scope.db.apiToken.createMany({
    data: members.map((member) => ({ ...member, name: member.userId, kind: 'api', tokenHash: member.userId })),
  });
  expect((await listTokens(scope)).filter(({ name, owner }) => name === owner)).toHaveLength(ids.length);
});

test('the audit trail says which access an invitation, a token and a change gave', async () => {
  const admin = (await workspace()).scope;
  const role = { isAdmin: false, grants: { ...NONE, sources: 'read', data: 'write' } };
  const { scope, email } = await newcomer(admin, role);
  await createToken(scope, { name: 'Cron', kind: 'api', days: 1, isAdmin: false, grants: NONE });
  await setRole(admin, scope.actor.userId, ADMINISTRATOR);
  await removeMember(admin, scope.actor.userId);
  const { rows } = await listAudit(admin, { page: 1 });
  expect(rows.slice(0, 5).map(({ action, subject }) => [action, subject])).toEqual([
    ['member.remove', email],
    ['member.set-role', `${email}: administrator`],
    ['token.create', 'Cron: no access'],
    ['member.join', email],
    ['member.invite', `${email}: read data sources, write data`],
  ]);
});
