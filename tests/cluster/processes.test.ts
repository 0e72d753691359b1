// Several web and worker processes on one PostgreSQL database and one bucket.

import { randomUUID } from 'node:crypto';
import { openAsBlob, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { mapping, ontology } from '~/bench/employee-project';
import { writeEmployees } from '~/bench/employees';
import { Client, startServer } from '~/bench/server';
import { entriesIn, unzip } from '~/engine/folder/zip';
import { sum } from '~/engine/model/collections';
import { newCluster } from '../support/cluster';
import { testFolders } from '../support/engine';
import { fillWithHistory } from '../support/full-workspace';
import { apiAt, graphOf, linesByFile, mapwright } from '../support/team';

const folder = testFolders();
const SOON = { timeout: 100_000, interval: 100 };

async function startCluster(more = {}) {
  const env = { ...(await newCluster()), ...more };
  const start = async (...args) => {
    const started = await startServer({ env, args });
    onTestFinished(() => started.kill('SIGKILL').then(started.stop));
    return started;
  };
  const [webs, workers] = await Promise.all(
    [['serve', '--no-jobs'], ['worker']].map((args) => Promise.all([start(...args), start(...args)])),
  );
  const { cookie } = await Client.signedInAt(webs[0].setupLink.replace(webs[0].origin, webs[1].origin));
  return { env, webs, workers, clients: webs.map(({ origin }) => new Client(origin, cookie)) };
}

const jobsOf = (process, message, kind = 'load') =>
  process
    .log()
    .split('\n')
    .filter((line) => line.includes(message))
    .map((line) => JSON.parse(line))
    .filter((entry) => entry.kind === kind);

async function workerOn(workers, id) {
  const holder = () => workers.find((worker) => jobsOf(worker, 'A job started').some(({ job }) => job === id));
  await expect.poll(holder, { ...SOON, interval: 10 }).toBeDefined();
  return holder();
}

async function addEmployees(client, rows) {
  const path = join(folder(), 'employees.csv');
  await writeEmployees(path, rows);
  await client.command('saveOntology', { ontology, baseRevision: 0 });
  await client.command('saveMapping', {
    mapping,
    attachment: { ...(await client.upload('a.csv', await openAsBlob(path))), name: 'a.csv' },
  });
}

const filesIn = async (root) =>
  [...(await entriesIn(root)).keys()].filter((path) => /tables|originals/.test(path)).map((path) => join(root, path));

test('two web processes and two workers survive the killing of one of each in mid-load', async () => {
  const { webs, workers, clients } = await startCluster();
  await addEmployees(clients[0], 200_000);
  const id = await clients[0].command('startLoad');
  const victim = await workerOn(workers, id);
  await Promise.all([victim.kill('SIGKILL'), webs[0].kill('SIGKILL')]);
  expect((await clients[1].command('getLoad', { id })).state).toBe('running');
  await expect.poll(async () => (await clients[1].command('getLoad', { id })).version?.state, SOON).toBe('current');
  expect(
    jobsOf(
      workers.find((worker) => worker !== victim),
      'A job started',
    ),
  ).toMatchObject([{ job: id, attempt: 2 }]);
  expect((await clients[1].command('browseTable', { name: 'Employee' })).total).toBe(200_000);
  expect(webs.flatMap((web) => jobsOf(web, 'A job started'))).toEqual([]);
});

test('a worker that hangs past its lease cannot publish when it wakes, and a schedule fires once', async () => {
  const { env, workers, clients } = await startCluster();
  await addEmployees(clients[0], 100_000);
  const id = await clients[0].command('startLoad');
  const sleeper = await workerOn(workers, id);
  // While it waits for its child, and so holds no transaction.
  await expect
    .poll(async () => (await clients[1].command('getLoad', { id })).progress, { ...SOON, interval: 10 })
    .toBeDefined();
  process.kill(sleeper.pid, 'SIGSTOP');
  await expect.poll(async () => (await clients[1].command('getLoad', { id })).version?.number, SOON).toBe(1);
  process.kill(sleeper.pid, 'SIGCONT');
  await expect.poll(() => jobsOf(sleeper, 'A job ended'), SOON).toMatchObject([{ job: id, state: 'cancelled' }]);

  await clients[0].command('saveSchedule', { category: null, cron: '0 2 29 2 *', timeZone: 'UTC' });
  const database = new pg.Client(env.DATABASE_URL);
  await database.connect();
  await database.query(`UPDATE "Schedule" SET "nextAt" = '2020-01-01'`).finally(() => database.end());
  const loads = async () =>
    (await clients[1].command('listLoads')).rows.map(({ author, state, version }) => [author, state, version?.number]);
  await expect.poll(loads, SOON).toEqual([
    ['Schedule', 'done', undefined],
    ['Admin', 'done', 1],
  ]);
  expect((await clients[0].command('listSchedules')).rows[0].nextAt > new Date().toISOString()).toBe(true);
});

test('saves through two web processes take turns, the graph is the embedded one, and caches stay small and forget the erased', async () => {
  const { webs, workers, clients } = await startCluster({ MAPWRIGHT_CACHE_MB: '1' });
  await fillWithHistory(clients[0]);
  const { id, revision } = (await clients[1].command('listMappings')).rows[0];
  const saved = (await clients[1].command('getMapping', { id })).mapping;
  const apis = clients.map(({ origin, cookie }) => apiAt(origin, { cookie }));
  const saves = await Promise.all(
    Array.from({ length: 20 }, (_, index) =>
      apis[index % 2]('PUT', `/mappings/${id}`, { revision, mapping: { ...saved, description: `${index}` } }),
    ),
  );
  expect(saves.map(({ status }) => status).sort()).toEqual([200, ...Array(19).fill(409)]);

  const [graph, zip] = [await graphOf(apis[1]), (await apis[1]('GET', '/project?withData=true')).bytes];
  const [project, out] = [folder(), folder()];
  await unzip(join(folder({ 'a.zip': zip }), 'a.zip'), project);
  await mapwright(['build', project, '--out', out, '--format', 'jsonl']);
  expect(linesByFile((name) => readFileSync(join(out, name)))).toEqual(graph);

  const cached = async () =>
    (await Promise.all([...webs, ...workers].map(({ dataFolder }) => filesIn(dataFolder)))).flat();
  await expect
    .poll(async () => (await cached()).filter((path) => readFileSync(path).includes('GONE1')), SOON)
    .toEqual([]);
  const { id: upload } = await clients[0].upload(
    'large.csv',
    `id\n${Array.from({ length: 60_000 }, () => randomUUID()).join('\n')}`,
  );
  await expect
    .poll(async () => sum((await filesIn(webs[0].dataFolder)).map((path) => statSync(path).size)), SOON)
    .toBeLessThan(1e6);
  expect((await clients[1].command('restage', { id: upload, layout: { headerRow: 0 } })).rowCount).toBe(60_001);
  for (const { log } of [...webs, ...workers]) expect(log()).not.toContain('"level":"error"');
});
