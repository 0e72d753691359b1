import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cancelJob } from '~/services/jobs/run-job';
import { getLoad } from '~/services/loads/browse-loads';
import { getNode, graphOverview } from '~/services/loads/explore';
import { browseTable } from '~/services/loads/listings';
import { startLoad } from '~/services/loads/start-load';
import { loadSampleCompany } from '~/services/sample-company';
import { getSource } from '~/services/sources/browse-sources';
import { answerQuestion } from '~/services/sources/change-source';
import { setExcluded } from '~/services/sources/place-files';
import { receiveFile } from '~/services/sources/upload';
import { csv, link, person, team } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();

async function loaded() {
  const admin = await workspace();
  await admin.addMapping(
    'hr',
    { nodes: [person('name', 'born'), team()], relations: [link('IN')] },
    csv('id,name,born,team', "10,O'Neil,2001-02-03,T", '9,Bo,,T'),
  );
  await admin.load();
  return admin;
}

test('Explore lists, searches and opens nodes, with the ontology that the version was made with', async () => {
  const { scope, editOntology } = await loaded();
  await editOntology({ op: 'rename', owner: 'Person', name: 'Worker' });
  const labels = async (search) =>
    (await browseTable(scope, { name: 'Person', search })).rows.map(({ label }) => label);
  expect([await labels(''), await labels("o'n"), await labels('%')]).toEqual([['Bo', "O'Neil"], ["O'Neil"], []]);
  expect((await getNode(scope, 'Team', ['T'], () => 1)).neighbours).toMatchObject([
    { relationship: 'IN', direction: 'in', total: 2 },
  ]);
  await expect(getNode(scope, 'Team', ["T' OR 1=1"], () => 1)).rejects.toMatchObject({ kind: 'missing' });
});

test('a load that asks a question changes nothing, and goes through once it is answered', async () => {
  const { scope, addFile, load } = await loaded();
  await addFile('hr', '2024-02-01.csv', csv('id,name,born,team', '9,Bo,03/04/2001,T'));
  expect((await load()).failure.question).toMatchObject({ source: 'hr', examples: ['03/04/2001'] });
  expect((await graphOverview(scope)).version).toBe(1);
  await answerQuestion(scope, 'hr', { dateOrder: 'mdy' });
  await expect(answerQuestion(scope, 'hr', { dateOrder: 'dmy' })).rejects.toMatchObject({ kind: 'stale' });
  await load();
  expect((await getNode(scope, 'Person', ['9'], () => 1)).timeline[0].values).toMatchObject([
    { property: 'born', before: null, value: '2001-03-04', origin: { file: '2024-02-01.csv', row: 2, column: 'born' } },
  ]);
});

test('a wrong file can be excluded, and the same bytes are not added twice', async () => {
  const { scope, addFile, load } = await loaded();
  const sourceId = await addFile('hr', '2024-02-01.csv', csv('other', 'x'));
  await expect(addFile('hr', '2024-02-01-again.csv', csv('other', 'x'), { onSameDate: 'add' })).rejects.toThrow(
    'is in this batch already',
  );
  expect((await load()).state).toBe('failed');
  await setExcluded(scope, (await getSource(scope, sourceId)).files.at(-1).placementId, true);
  expect((await load()).sameAs.number).toBe(1);
});

test('a cancelled load publishes nothing, and the next one works', async () => {
  const { scope, addFile, load } = await loaded();
  await addFile('hr', '2024-02-01.csv', csv('id,name,born,team', '9,Al,,T'));
  const id = await startLoad(scope);
  // No audit entry can be written for this actor, so the load must stay for the next call to cancel.
  await expect(cancelJob({ ...scope, actor: { ...scope.actor, name: null } }, id)).rejects.toThrow('author');
  await cancelJob(scope, id);
  await scope.jobs.settled(id);
  expect((await getLoad(scope, id, { page: 1 })).state).toBe('cancelled');
  expect((await load()).version.number).toBe(2);
});

test('an upload that is refused or cut off leaves nothing behind', async () => {
  const { scope, upload } = await workspace();
  const { store } = scope.engine;
  const everything = () =>
    [store.originalsFolder, store.tablesFolder, store.scratchFolder].map((folder) => readdirSync(folder));
  const before = everything();
  async function* cutOff() {
    yield Buffer.from('id\nA\n');
    throw new Error('connection lost');
  }
  await expect(upload('open.csv', csv('id,v', '1,"open', '2,x'))).rejects.toThrow(
    'open.csv cannot be used. A quote opens in row 2',
  );
  await expect(receiveFile(scope, { name: 'cut.csv', body: cutOff() })).rejects.toThrow('connection lost');
  await expect(
    receiveFile(scope, { name: 'big.csv', body: cutOff(), statedBytes: 3 * 1024 ** 3 }),
  ).rejects.toMatchObject({ kind: 'too_large' });
  expect([everything(), await scope.db.file.count({ where: { workspaceId: scope.actor.workspaceId } })]).toEqual([
    before,
    0,
  ]);
});

test('the sample company loads into an empty workspace, once', async () => {
  const { scope } = await workspace(null);
  const id = await loadSampleCompany(scope);
  await scope.jobs.settled(id);
  const { report } = await getLoad(scope, id, { page: 1 });
  expect(report.nodes).toEqual({ Employee: 15, Department: 4, Customer: 10, Product: 8, Order: 30 });
  expect(report.causes.map(({ code }) => code).sort()).toEqual(['bad_value', 'unmatched']);
  await expect(loadSampleCompany(scope)).rejects.toThrow('empty workspace');
});

test('a source is read whole and in order past SQLite’s 999 parameters, which hourly pulls reach in six weeks', async () => {
  const { scope, addFile } = await workspace();
  const { workspaceId } = scope.actor;
  const sourceId = await addFile('hourly', '2024-01-01.csv', csv('id', 'A'));
  const stored = await scope.db.file.findFirstOrThrow({ where: { workspaceId } });
  const hours = Array.from({ length: 1_100 }, (_, hour) => `${sourceId} ${hour}`);
  await scope.db.batch.createMany({
    data: hours.map((id, hour) => ({ id, workspaceId, sourceId, snapshotTime: new Date(hour * 3_600_000) })),
  });
  // Namesakes in one batch keep the order of their ids, whichever row or file the database has first.
  const parts = hours.flatMap((batchId) => [
    { id: `${batchId} b`, workspaceId, batchId, fileId: `${batchId} 1` },
    { id: `${batchId} a`, workspaceId, batchId, fileId: `${batchId} 2` },
  ]);
  await scope.db.file.createMany({ data: parts.map(({ fileId }) => ({ ...stored, id: fileId })) });
  await scope.db.batchFile.createMany({ data: parts });
  const { files } = await getSource(scope, sourceId);
  expect(files.map(({ placementId }) => placementId)).toEqual([
    ...hours.flatMap((id) => [`${id} a`, `${id} b`]),
    expect.any(String),
  ]);
});
