import { expect, test } from 'vitest';
import { COMMANDS } from '~/app/server/commands.server';
import { ALL_GRANTS } from '~/engine/model/grants';
import { acceptInvitation, invite } from '~/services/access/invitations';
import { removeMember, setRole } from '~/services/access/members';
import { scopeFor } from '~/services/access/sign-in';
import { savePreparer } from '~/services/records/preparers';
import { connectLookup } from '~/services/rules/save-rules';
import { listSources } from '~/services/sources/browse-sources';
import { csv, PEOPLE, person } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();
const NONE = { ontology: 'none', sources: 'none', data: 'none' };

/** A workspace with one of everything, and an input for each command that points into it. */
async function scene() {
  const admin = await workspace();
  const { scope } = admin;
  const id = await admin.addMapping('hr', { nodes: [person()] }, csv('id', 'A'));
  const [draft, [source], file, load] = [
    await admin.draftOf(id),
    await listSources(scope),
    await admin.upload('b.csv', 'id\nB'),
    await admin.load(),
  ];
  const { cardId } = await admin.ask('Delete the hr mapping');
  const { workspaceId, userId } = scope.actor;
  const [placement, conversation] = [
    await scope.db.batchFile.findFirst({ where: { workspaceId } }),
    await scope.db.conversation.findFirst({ where: { workspaceId } }),
  ];
  const nightly = { category: null, cron: '0 2 * * *', timeZone: 'UTC' };
  const schedule = await scope.db.schedule.create({ data: { workspaceId, ...nightly, nextAt: new Date(8e12) } });
  const leftover = await scope.db.retiredMapping.create({ data: { workspaceId, document: '{}', sourcePin: '{}' } });
  const code = 'const transform = (record) => record';
  const transformer = { kind: 'transformer', name: 'Same', description: '', text: code };
  const transformerId = await savePreparer(scope, transformer);
  const rule = { name: 'Shout', entity: 'Person', kind: 'compute', property: 'job', formula: '"x"' };
  await connectLookup(scope, { rule });
  const model = { baseUrl: '', apiKey: '', model: 'm' };
  const connection = { kind: 'api', url: 'http://127.0.0.1/' };
  const destination = { kind: 'neo4j', name: 'Graph', host: 'graph.example.org', database: 'neo4j', user: 'neo4j' };
  const { id: destinationId } = await admin.addDestination('neo4j', destination);
  const byId = {
    addFiles: { source: 'hr', files: [file] },
    addToSources: { imports: [{ source: 'hr', files: [file] }] },
    restage: { id: file.id, layout: {} },
    sheetOf: { id: file.id, sheet: 'a' },
    previewUpload: { id: file.id },
    setExcluded: { id: placement.id, isExcluded: true },
    moveFile: { id: placement.id, snapshotTime: '2024-05-01T00:00:00Z' },
    makeCurrent: { number: 1, from: 1 },
    discardVersion: { number: 1 },
    compareVersions: { before: null, after: 1 },
    versionChanges: { before: null, after: 1, kind: 'nodes', name: 'Person', change: 'added', page: 1 },
    removeLeftover: { id: leftover.id },
    saveSchedule: { ...nightly, id: schedule.id },
    deleteSchedule: { id: schedule.id },
    saveSettings: { id: source.id, revision: 1, settings: {} },
    answerQuestion: { source: 'hr', answer: {} },
    saveConnection: { name: 'hr', connection, saved: { id: source.id, connection } },
    disconnect: { id: source.id },
    startPull: { id: source.id },
    detectColumns: { fileId: file.id },
    preparers: { source: 'hr', fileIds: [file.id] },
    savePreparer: { ...transformer, saved: { id: transformerId, revision: 1 } },
    deletePreparer: { id: transformerId },
    processRecords: { placementId: placement.id, action: 'validate' },
    lockRecords: { placementId: placement.id, rows: [2], isLocked: true },
    previewDraft: { draft: { ...draft, attachment: file } },
    reviewRule: { name: rule.name, baseRevision: 1, ontologyRevision: 1 },
    connectLookup: { rule, lookup: draft },
    saveMapping: draft,
    tryDraft: { ...draft, attachment: file },
    suggestForDraft: { draft: { ...draft, attachment: file } },
    automapDraft: { draft: { ...draft, attachment: file }, choices: [] },
    savePositions: { mappingId: id, positions: {} },
    previewGraph: { ...draft, attachment: file },
    neighbours: { entity: 'Person', key: ['A'] },
    duplicateMapping: { id },
    deletionFacts: { ids: [id] },
    mappingHistory: { id, page: 1 },
    mappingRevision: { id, revision: 1 },
    cancelJob: { id: load.id },
    switchConversation: { id: conversation.id },
    setCardState: { id: cardId, state: 'applied' },
    confirmAction: { id: cardId },
    setRole: { id: userId, isAdmin: false, grants: NONE },
    removeMember: { id: userId },
    releaseReceived: { id: placement.id },
    vaultTable: { name: 'hub_person', page: 1 },
    saveDestination: { destination, saved: { id: destinationId, revision: 1 } },
    deleteDestination: { id: destinationId },
    startPush: { id: destinationId },
  };
  const others = {
    verifyTransformer: { code, sample: '{}' },
    find: { search: 'hr' },
    saveRules: { rules: [], baseRevision: 1 },
    rulesHistory: { page: 1 },
    includedFiles: { source: 'hr' },
    previewCleanUp: { keep: 1 },
    cleanUp: { keep: 1 },
    setTenantCode: { tenantCode: 'x' },
    saveOntology: { ontology: PEOPLE, baseRevision: 1 },
    ontologyHistory: { page: 1 },
    ontologyRevision: { revision: 1 },
    actOnMappings: { action: 'delete', targets: [draft.saved], ontologyRevision: 1 },
    deleteConversation: { id: conversation.id },
    invite: { email: 'x@example.com', isAdmin: true, grants: NONE },
    withdrawInvitation: { id: 'any' },
    saveModel: model,
    testConnection: model,
    setSharesSamples: { sharesSamples: false },
  };
  const run = (who, name) =>
    COMMANDS[name].run(who.scope, COMMANDS[name].input.parse({ ...byId, ...others }[name] ?? {}));
  return { admin, run, id, byId };
}

test('every command refuses a member with no grant', async () => {
  const { admin, run } = await scene();
  const member = await admin.colleague(NONE);
  for (const name of Object.keys(COMMANDS))
    await expect(run(member, name), name).rejects.toMatchObject({ kind: expect.stringMatching(/forbidden|missing/) });
});

test('nothing in one workspace can be reached from another', async () => {
  const { admin, run, id, byId } = await scene();
  const stranger = await workspace();
  for (const name of Object.keys(byId))
    await expect(run(stranger, name), name).rejects.toMatchObject({ name: 'Refusal' });
  expect(await run(stranger, 'actOnMappings')).toMatchObject([{ isDone: false }]);
  await run(stranger, 'deleteConversation');
  expect([await admin.statusOf(id), (await admin.lastMessage()).cards[0].state]).toEqual(['valid', 'open']);
});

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
