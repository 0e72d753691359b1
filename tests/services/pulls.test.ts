import { afterEach, expect, test } from 'vitest';
import { cancelJob } from '~/services/jobs/run-job';
import { getLoad } from '~/services/loads/browse-loads';
import { listSchedules, saveSchedule, startDueLoads } from '~/services/loads/schedules';
import { queueLoad } from '~/services/loads/start-load';
import { saveMapping } from '~/services/mappings/save-mapping';
import { savePreparer } from '~/services/records/preparers';
import { startRecordsJob } from '~/services/records/records-job';
import { getSource, listSources } from '~/services/sources/browse-sources';
import { connectionSaveSchema, disconnect, getConnection, saveConnection } from '~/services/sources/connections';
import { setExcluded } from '~/services/sources/place-files';
import { queuePull } from '~/services/sources/pull-job';
import { startApi } from '../support/api-server';
import { csv, person } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const newWorkspace = await testWorkspaces({ allowedAddresses: ['127.0.0.1/32'] });
const servers = [];
afterEach(() => servers.splice(0).map((server) => server.close()));

async function scene(answer, settings = {}) {
  const api = await startApi(answer);
  servers.push(api);
  return { api, admin: await newWorkspace(), connection: { kind: 'api', url: api.url, ...settings } };
}

const BY_TIME = { timestampField: 'at', sinceQuery: 'from={since}' };
const row = (id, day, more = {}) => ({ id, at: `2024-01-0${day}T00:00:00Z`, ...more });
const from = (rows) => (query) => ({ results: rows.filter(({ at }) => at >= (query.from ?? '')) });

test('a form’s records keep their keys, less the group path, and a repeat group stays a cell', async () => {
  const results = [{ _id: 7, 'hh/headName': 'Al', 'hh/kids': [{ age: 3 }] }];
  const { admin, connection } = await scene(() => ({ results }), { dropPath: true });
  expect((await admin.pull('forms', connection)).batches).toEqual([
    [{ _id: '7', headName: 'Al', kids: '[{"age":3}]' }],
  ]);
  expect(await admin.pull('forms')).toMatchObject({ records: 0, files: [{}] });
});

test('a short name stays with the question that had it first', async () => {
  let results = [{ 'head/name': 'Al' }];
  const { admin, connection } = await scene(() => ({ results }), { dropPath: true });
  await admin.pull('forms', connection);
  results = [{ 'spouse/name': 'Bo' }];
  await admin.pull('forms');
  results = [{ 'spouse/name': 'Cy', 'head/name': 'Di' }];
  expect((await admin.pull('forms')).batches.flat()).toEqual([
    { name: 'Al' },
    { 'spouse/name': 'Bo' },
    { 'spouse/name': 'Cy', name: 'Di' },
  ]);
});

test('with a timestamp, a pull brings what is new, and loads though it lacks a field', async () => {
  const rows = [row('A', 1, { job: 'Cook' }), row('B', 2)];
  const { api, admin, connection } = await scene(from(rows), BY_TIME);
  await admin.pull('hr', connection);
  await admin.addMapping('hr', { nodes: [person('job')] });
  expect((await admin.pull('hr')).records).toBe(0);
  rows.push(row('C', 2), row('D', 3));
  const { batches, files } = await admin.pull('hr');
  expect(batches.map((batch) => batch.map(({ id }) => id).join())).toEqual(['A,B', 'C,D']);
  expect(api.requests.map(({ query }) => query.from?.slice(0, 10))).toEqual([undefined, '2024-01-02', '2024-01-02']);
  expect(await admin.load()).toMatchObject({ state: 'done' });

  await setExcluded(admin.scope, files[1].placementId, true);
  expect((await admin.pull('hr')).records).toBe(2);
  await admin.addMapping('everyone', { source: 'hr', fileType: 'temporal', nodes: [person()] });
  expect((await admin.load()).failure.message).toContain('“everyone” takes each batch as complete');
});

test('a pull that fails halfway, or is cancelled, stores no batch and moves no watermark', async () => {
  let trouble = 'fails';
  const { api, admin, connection } = await scene((_, { path, response }) => {
    if (path === '/') return { results: [row('A', 2)], next: '/2' };
    if (trouble === 'fails') response.writeHead(400).end('token s3cret is bad');
    return trouble ? undefined : { results: [row('B', 1)] };
  }, BY_TIME);
  const { id, failure, files } = await admin.pull('hr', connection);
  expect([failure, files]).toEqual(['Page 2: The API answered with status 400.', []]);
  expect(await listSources(admin.scope)).toMatchObject([{ hasFailedPull: true }]);

  trouble = 'hangs';
  const pulling = admin.pull('hr');
  await expect.poll(() => api.requests.length, { timeout: 30_000 }).toBe(4);
  await cancelJob(admin.scope, (await getConnection(admin.scope, id)).lastPull.id);
  expect((await pulling).files).toEqual([]);
  trouble = '';
  expect((await admin.pull('hr')).records).toBe(2);
});

test.each([
  [{ timestampField: 'At' }, 'No record has the field “At”.'],
  [{ timestampField: 'id' }, 'neither an ISO 8601 time nor a number'],
])('a timestamp field that cannot serve is refused: %j', async (settings, message) => {
  const { admin, connection } = await scene(() => [row('A', 1)], settings);
  expect(await admin.pull('hr', connection)).toMatchObject({ files: [], failure: expect.stringContaining(message) });
});

test('a secret is stored encrypted, never shown, and kept only for the same recipient', async () => {
  const { api, admin, connection } = await scene(() => [row('A', 1)], { credentials: 'bearer' });
  const { id, ...view } = await admin.pull('hr', connection, { secret: 's3cret' });
  const { db } = admin.scope;
  const stored = [await db.source.findMany(), await db.job.findMany(), await db.auditEntry.findMany()];
  expect(JSON.stringify([stored, view, await getSource(admin.scope, id)])).not.toContain('s3cret');

  const moved = await admin.pull('hr', { ...connection, url: `${api.url}v2` }, { saved: { id, connection } });
  expect(api.requests.at(-1)).toMatchObject({ path: '/v2', headers: { authorization: 'Bearer s3cret' } });
  const elsewhere = { ...connection, url: api.url.replace('127.0.0.1', 'localhost') };
  await expect(admin.pull('hr', elsewhere, { saved: { id, connection } })).rejects.toMatchObject({ kind: 'stale' });
  await expect(admin.pull('hr', elsewhere, { saved: moved })).rejects.toThrow('Enter the token or password again');

  const reader = await admin.colleague({ sources: 'read' });
  expect((await getConnection(reader.scope, id)).connection).toBeUndefined();
  await expect(
    saveConnection(reader.scope, connectionSaveSchema.parse({ name: 'x', connection })),
  ).rejects.toMatchObject({ kind: 'forbidden' });
  await disconnect(admin.scope, id);
  expect(await db.source.findUnique({ where: { id }, include: { batches: true } })).toMatchObject({
    secret: null,
    batches: [{}],
  });
});

test('later pulls go through the importer that the newest file went through', async () => {
  const rows = [row('A', 1, { jobTitle: 'Cook' })];
  const { admin, connection } = await scene(from(rows), BY_TIME);
  const [{ placementId }] = (await admin.pull('hr', connection)).files;
  const importer = { kind: 'importer', name: 'Jobs', description: '', entity: 'Person', text: 'jobTitle=job' };
  await startRecordsJob(admin.scope, {
    placementId,
    action: 'reprocess',
    importerId: await savePreparer(admin.scope, importer),
  });
  rows.push(row('B', 2, { jobTitle: 'Chef' }));
  expect((await admin.pull('hr')).batches.flat().map(({ job }) => job)).toEqual(['Cook', 'Chef']);
});

test('a schedule pulls and then loads; the copilot and a Load do neither, and a sample becomes no batch', async () => {
  const rows = [row('A', 1)];
  const { api, admin, connection } = await scene(() => rows);
  const { scope } = admin;
  const { id } = await admin.pull('hr', connection);
  const draft = await admin.draftOf(await admin.addMapping('hr', { nodes: [person()] }));
  const { card } = await admin.ask('Add the columns', { draft, file: ['sample.csv', csv('id,job', 'Z,Cook')] });
  await saveMapping(scope, { ...card, attachment: await admin.upload('sample.csv', csv('id', 'Z')), cardIds: [] });
  await admin.ask('Pull the hr source now');
  await admin.load();
  expect([card.onSave, api.requests.length, (await getSource(scope, id)).files.length]).toEqual([[], 1, 1]);

  rows.push(row('B', 2));
  await saveSchedule(scope, { category: null, cron: '0 2 * * *', timeZone: 'UTC' });
  await startDueLoads(scope.db, scope.jobs, new Date(Date.now() + 86_400_000));
  const [{ lastLoadId }] = await listSchedules(scope);
  await scope.jobs.settled(lastLoadId);
  expect((await getLoad(scope, lastLoadId, { page: 1 })).version.number).toBe(2);
  expect((await getConnection(scope, id)).lastPull).toMatchObject({ author: 'Schedule', outcome: { records: 2 } });
});

test('a load that is asked for after a pull sees it, though an equal load was waiting from before', async () => {
  const rows = [row('A', 1)];
  const { admin, connection } = await scene(() => rows);
  const { scope } = admin;
  const { id } = await admin.pull('hr', connection);
  await admin.addMapping('hr', { nodes: [person()] });
  rows.push(row('B', 2));
  // In one transaction, so that none starts before all are queued.
  const [asked, askedAgain] = await scope.db.$transaction(async (tx) => {
    const load = () => queueLoad(tx, scope.actor.workspaceId, 'Admin', {});
    await load();
    await queuePull(tx, scope.actor, { id, name: 'hr' });
    return [await load(), await load()];
  });
  scope.jobs.wake();
  await scope.jobs.settled(asked);
  expect((await getLoad(scope, asked, { page: 1 })).report.nodes.Person).toBe(2);
  expect(askedAgain).toBe(asked);
});
