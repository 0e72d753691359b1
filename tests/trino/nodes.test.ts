// A server whose loads run on a coordinator and two workers of their own.
import { randomUUID } from 'node:crypto';
import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { mapping, ontology } from '~/bench/employee-project';
import { writeEmployees } from '~/bench/employees';
import { Client, startServer } from '~/bench/server';
import { startTrino } from '~/bench/servers/trino';
import { Bucket } from '~/engine/run/bucket';
import { testFolders } from '../support/engine';
import { askTrino } from '../support/trino';

const SOON = { timeout: 200_000, interval: 50 };
const ROWS = 20_000;

const folder = testFolders();
const node = (name, more) => startTrino({ name, s3: process.env, isBrief: true, ...more });
const coordinator = await node('coordinator', { works: false });
const workers = await Promise.all(['one', 'two'].map((name) => node(name, { joins: coordinator.url })));
const STORE_URL = `s3://tests/${randomUUID()}`;
const server = await startServer({ env: { STORE_URL, TRINO_URL: coordinator.url } });
afterAll(() => Promise.all([server, coordinator, ...workers].map(({ stop }) => stop())));

const ask = (statement) => askTrino(statement, coordinator.url);
const admin = await Client.signedInAt(server.setupLink);
await admin.command('saveOntology', { ontology, baseRevision: 0 });
await admin.command('saveMapping', { mapping: { ...mapping, nodes: mapping.nodes.slice(0, 1), relations: [] } });

const employees = async () => (await admin.command('browseTable', { name: 'Employee' })).total;
const leftovers = async () => [
  ...(await new Bucket(STORE_URL).list()).filter(({ key }) => key.includes('exchange')),
  ...(await ask("SHOW SCHEMAS LIKE 'mapwright%'")),
];

async function startLoadOf(day, rows) {
  const path = join(folder(), `${day}.csv`);
  await writeEmployees(path, rows);
  const files = [await admin.upload(`${day}.csv`, await openAsBlob(path))];
  await admin.command('addFiles', { source: mapping.source, files });
  const id = await admin.command('startLoad');
  return { id, now: () => admin.command('getLoad', { id }) };
}

const untilEnded = (load) => expect.poll(async () => (await load.now()).state, SOON).toMatch(/done|failed/);
const untilOnTrino = (load) =>
  expect.poll(async () => (await load.now()).progress?.step, SOON).toMatch(/on Trino: \d+%/);

/** A frozen worker holds up every query, so that what follows happens in the middle of one. */
async function stalled(load) {
  await untilOnTrino(load);
  process.kill(workers[1].pid, 'SIGSTOP');
  return load;
}

test('Trino’s statistics show that both workers did the work, and nothing is left there', async () => {
  await expect.poll(() => ask("SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'"), SOON).toEqual([[3]]);
  const load = await startLoadOf('2024-01-01', ROWS);
  await untilEnded(load);
  expect(await load.now()).toMatchObject({ version: { state: 'current', nodes: ROWS } });
  // One of them reads the file, and each gets about half of its keys to count.
  expect(
    await ask(`SELECT node_id FROM system.runtime.tasks JOIN system.runtime.queries USING (query_id)
      WHERE query LIKE 'CREATE TABLE%' GROUP BY node_id HAVING sum(processed_input_rows) >= ${ROWS / 4} ORDER BY 1`),
  ).toEqual([['one'], ['two']]);
  expect(await leftovers()).toEqual([]);
});

test('a cancel stops the query', async () => {
  const { id } = await stalled(await startLoadOf('2024-02-01', ROWS + 1));
  // Not by SQL, which the frozen worker would hold up too.
  const queries = () =>
    fetch(new URL('/v1/query', coordinator.url), { headers: { 'x-trino-user': 'tests' } }).then((answer) =>
      answer.json(),
    );
  const isStuck = ({ state, queryStats }) =>
    state === 'RUNNING' && Date.parse(queryStats.createTime) < Date.now() - 2_000;
  await expect.poll(async () => (await queries()).some(isStuck), SOON).toBe(true);
  await admin.command('cancelJob', { id });
  await expect
    .poll(async () => (await queries()).map(({ errorCode }) => errorCode?.name), SOON)
    .toContain('USER_CANCELED');
  process.kill(workers[1].pid, 'SIGCONT');
  await expect.poll(leftovers, SOON).toEqual([]);
  expect(await employees()).toBe(ROWS);
});

test('a load that loses a worker runs its query again', async () => {
  const load = await stalled(await startLoadOf('2024-03-01', ROWS + 2));
  await workers[1].stop();
  await expect.poll(async () => (await load.now()).progress?.step, SOON).toContain('after it lost a node');
  await untilEnded(load);
  expect(await load.now()).toMatchObject({ version: { state: 'current' } });
  expect(await employees()).toBe(ROWS + 2);
});

test('without its coordinator a load fails by name, and the current version stands', async () => {
  const load = await startLoadOf('2024-04-01', ROWS + 3);
  await untilOnTrino(load);
  await coordinator.stop();
  await untilEnded(load);
  expect((await load.now()).failure.message).toMatch(/^Trino at http:\S+ cannot be reached/);
  expect(await employees()).toBe(ROWS + 2);
  expect((await new Bucket(STORE_URL).list()).filter(({ key }) => key.includes('exchange'))).toEqual([]);
  expect(server.log()).not.toContain('"level":"error"');
});
