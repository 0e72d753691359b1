import { csv, mappingOf, PEOPLE, person } from '../support/documents';
import { ADMINISTRATOR, colleagueOf, NONE, tokenOf } from '../support/team';

/** In cells, and in names that no request mentions. Whoever is shown it has been shown this workspace. */
export const SECRET = 'zzsecret';

/** Fills a workspace with one of everything. `inputOf` gives an input for an operation that points into it. */
export async function fillWorkspace(owner) {
  const run = (name, input?) => owner.command(name, input);
  const content = csv('id,name', `A,${SECRET}`);
  await run('saveOntology', {
    ontology: { ...PEOPLE, entities: [...PEOPLE.entities, { name: SECRET, properties: [] }] },
    baseRevision: 0,
  });
  const save = async (name, more = {}) =>
    run('saveMapping', {
      mapping: mappingOf(name, { nodes: [person('name')], ...more }),
      attachment: { ...(await owner.upload('2024-01-01.csv', content)), name: 'a.csv' },
    });
  const [{ id, mapping }, gone] = [
    await save('hr', { vault: { hubs: [{ node: 'person' }] } }),
    await save(`${SECRET} deleted`),
  ];
  await save(SECRET);
  const load = await owner.load();
  await run('deleteMapping', { id: gone.id, revision: 1 });
  const first = async (name) => (await run(name)).rows[0];
  const [source, leftover, upload] = [
    await first('listSources'),
    await first('listLeftovers'),
    await owner.upload('b.csv', content.replace('A', 'B')),
  ];
  const [file] = (await run('getSource', source)).files;
  const conversation = await run('conversation');
  const talk = {
    conversationId: conversation.id,
    state: { page: 'mappings' },
    message: { text: 'Delete the hr mapping' },
  };
  const [card] = (await run('ask', talk)).cards;
  const nightly = { category: null, cron: '0 2 29 2 *', timeZone: 'UTC' };
  await run('saveSchedule', nightly);
  const code = 'const transform = (record) => record';
  const transformer = { kind: 'transformer', name: 'Same', text: code };
  const rule = { name: 'Shout', entity: 'Person', kind: 'compute', property: 'job', formula: '"x"' };
  await run('connectLookup', { rule });
  const destination = { kind: 'neo4j', name: 'Graph', host: '127.0.0.1', database: 'neo4j', user: 'neo4j' };
  const connection = { kind: 'api', url: `${owner.origin}/healthz` };
  await run('invite', { email: `${SECRET}@example.com`, ...ADMINISTRATOR });
  await tokenOf(owner, { name: SECRET });

  /** By the first part of a path. */
  const ids = {
    uploads: upload.id,
    sources: source.id,
    files: file.id,
    mappings: id,
    'deleted-mappings': leftover.id,
    loads: load.id,
    jobs: load.id,
    conversations: conversation.id,
    cards: card.id,
    preparers: await run('savePreparer', transformer),
    destinations: await run('saveDestination', {
      destination: { ...destination, port: Number(new URL(owner.origin).port) },
    }),
    schedules: (await first('listSchedules')).id,
    invitations: (await first('listInvitations')).id,
    tokens: (await first('listTokens')).id,
    members: (await colleagueOf(owner, SECRET)).userId,
    workspaces: (await run('me')).workspaceId,
  };
  const draft = { mapping, saved: { id, revision: 1 }, attachment: { id: upload.id, name: 'b.csv' } };
  const adding = { source: 'hr', files: [{ id: upload.id }] };
  const model = { baseUrl: owner.origin, apiKey: '', model: 'm' };
  const batch = { kind: 'batch', sourceId: source.id, snapshotTime: file.snapshotTime };
  const inputs = {
    upload: { name: 'a.csv' },
    restage: { layout: {} },
    sheetOf: { sheet: 'a' },
    saveSettings: { revision: 1, settings: {} },
    answerQuestion: { source: 'hr', answer: {} },
    detectColumns: { fileId: upload.id },
    saveConnection: { name: 'hr', connection, saved: { id: source.id, connection } },
    includedFiles: { source: 'hr' },
    addFiles: adding,
    addToSources: { imports: [adding] },
    setExcluded: { isExcluded: false },
    moveFile: { snapshotTime: file.snapshotTime },
    processRecords: { action: 'validate' },
    lockRecords: { rows: [2], isLocked: true },
    preparers: { source: 'hr', fileIds: [upload.id] },
    savePreparer: { ...transformer, saved: { id: ids.preparers, revision: 1 } },
    verifyTransformer: { code, sample: '{}' },
    saveOntology: { ontology: PEOPLE, baseRevision: 0 },
    ontologyRevision: { revision: 1 },
    getPositions: { mappingId: id },
    savePositions: { mappingId: id, positions: {} },
    saveMapping: { mapping, saved: draft.saved },
    updateMapping: { mapping, revision: 1 },
    deleteMapping: { revision: 1 },
    mappingRevision: { revision: 1 },
    actOnMappings: { action: 'delete', targets: [draft.saved], ontologyRevision: 1 },
    deletionFacts: { ids: [id] },
    removeLeftover: { successorId: id },
    suggestForDraft: { draft },
    automapDraft: { draft, choices: [] },
    tryDraft: draft,
    previewDraft: { draft },
    previewGraph: draft,
    saveRules: { rules: [], baseRevision: 1 },
    connectLookup: { rule, lookup: draft },
    reviewRule: { name: rule.name, baseRevision: 1, ontologyRevision: 1 },
    makeCurrent: { number: 1, from: 1 },
    discardVersion: { number: 1 },
    compareVersions: { before: null, after: 1 },
    versionChanges: { before: null, after: 1, kind: 'nodes', name: 'Person', change: 'added' },
    previewCleanUp: { keep: 1 },
    cleanUp: { keep: 1 },
    saveSchedule: { ...nightly, id: ids.schedules },
    browseTable: { name: 'Person' },
    downloadTable: { name: 'Person' },
    getNode: { entity: 'Person', key: ['A'] },
    neighbours: { entity: 'Person', key: ['A'] },
    find: { search: 'secret' },
    download: { format: 'jsonl' },
    vaultTable: { name: 'hub_person' },
    saveDestination: { destination, saved: { id: ids.destinations, revision: 0 } },
    switchConversation: { id: conversation.id },
    ask: talk,
    setCardState: { state: 'applied' },
    changePassword: { current: 'not the password', password: 'another long password' },
    createToken: { name: 'More', kind: 'api', days: 1, isAdmin: false, grants: NONE },
    createWorkspace: { name: 'More' },
    renameWorkspace: { name: 'Renamed' },
    deleteWorkspace: { name: 'Not its name' },
    setRole: { isAdmin: false, grants: NONE },
    invite: { email: 'more@example.com', ...ADMINISTRATOR },
    setTenantCode: { tenantCode: 'x' },
    setSharesSamples: { sharesSamples: false },
    saveModel: model,
    testConnection: model,
    previewErasure: { target: batch },
    startErasure: { target: batch, digest: '' },
  };
  return {
    ids,
    inputOf({ operationId, path }) {
      const idField = /\{(id|placementId)\}/.exec(path)?.[1];
      return { ...(idField && { [idField]: ids[path.split('/')[1]] }), ...inputs[operationId] };
    },
  };
}
