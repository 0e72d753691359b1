// The vault beside the plain load, each export format, and a first and a second push to each destination.
import assert from 'node:assert/strict';
import { openAsBlob, readFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { EXPORT_FORMATS } from '../engine/model/export';
import type { Mapping } from '../engine/model/mapping';
import type { Vault } from '../engine/model/vault';
import { formatCount } from '../engine/model/wording';
import type { DestinationView } from '../services/outputs/destinations';
import { mapping, ontology, writeEmployeeProject } from './employee-project';
import { costOfProcess, median, secondsFor, WORK_FOLDER } from './measure';
import { Client, startServer } from './server';
import { startNeo4j } from './servers/neo4j';
import { startPostgres } from './servers/postgres';

const ROUNDS = 3;
const FOLDER = join(WORK_FOLDER, 'outputs');
const OUT = join(WORK_FOLDER, 'out');

const VAULT: Vault = {
  hubs: [{ node: 'employee' }, { node: 'department' }],
  links: [{ name: 'works_in', hubs: ['employee', 'department'] }],
  satellites: [
    {
      name: 'hr',
      parent: 'employee',
      columns: ['full_name', 'email', 'job_title', 'hire_date', 'salary', 'active', 'city', 'country'],
    },
    { name: 'hr', parent: 'department', columns: ['department_name'] },
  ],
  references: [],
};

async function build(document: Mapping, ...options: string[]): ReturnType<typeof costOfProcess> {
  await writeFile(join(FOLDER, 'mappings', 'employees.json'), JSON.stringify(document));
  return costOfProcess(['bin/mapwright.js', 'build', FOLDER, '--out', OUT, ...options]);
}

export async function timeVault(rows: number): Promise<void> {
  await writeEmployeeProject(FOLDER, rows);
  const builds: Record<string, Mapping> = {
    'the graph alone': mapping,
    'the vault alone': { ...mapping, vault: VAULT, graph: false },
    both: { ...mapping, vault: VAULT },
  };
  const times = new Map(Object.keys(builds).map((name) => [name, [] as number[]]));
  let megabytes = 0;
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [name, document] of Object.entries(builds)) {
      const cost = await build(document);
      times.get(name)?.push(cost.seconds);
      megabytes = Math.max(megabytes, cost.megabytes);
      const { vault } = JSON.parse(readFileSync(join(OUT, 'report.json'), 'utf8'));
      if (document.vault)
        assert.deepEqual([vault.hub_employee, vault.link_works_in, vault.sat_employee_hr], [rows, rows, rows]);
    }
  }
  const plain = median(times.get('the graph alone') ?? []);
  console.log(`\nA vault of ${formatCount(rows)} employees, in at most ${Math.round(megabytes)} MB`);
  for (const [name, seconds] of times)
    console.log(
      `  ${name}: ${median(seconds).toFixed(2)} s, ${(median(seconds) / plain).toFixed(2)} times the graph's`,
    );
  console.log('The current graph, built and written');
  for (const format of EXPORT_FORMATS) {
    const cost = await build(mapping, '--format', format, '--as-of', 'now');
    console.log(`  ${format}: ${cost.seconds.toFixed(2)} s, ${Math.round(cost.megabytes)} MB`);
  }
}

/** Every hundredth employee, with another name. */
async function changedPart(csv: string): Promise<string> {
  const [header, ...lines] = (await readFile(csv, 'utf8')).trimEnd().split('\n');
  return [header, ...lines.filter((_, index) => index % 100 === 0).map((line) => line.replace(/,("?)/, ',$1Dr '))].join(
    '\n',
  );
}

async function pushed(client: Client, id: string): Promise<{ seconds: number; written: number }> {
  let view: DestinationView | undefined;
  const seconds = await secondsFor(async () => {
    await client.command('startPush', { id });
    do {
      await setTimeout(100);
      view = (await client.data<{ destinations: DestinationView[] }>('/outputs', 'outputs')).destinations.find(
        (one) => one.id === id,
      );
    } while (view?.lastPush?.state === 'queued' || view?.lastPush?.state === 'running');
  });
  assert(view?.lastPush?.outcome?.holds.length === 0, view?.lastPush?.failure?.message);
  return { seconds, written: view.lastPush.outcome.written };
}

export async function timePushes(rows: number): Promise<void> {
  const csv = await writeEmployeeProject(FOLDER, rows);
  const [server, postgres, neo4j] = [await startServer(), await startPostgres(), await startNeo4j()];
  try {
    const client = await Client.signedInAt(server.setupLink ?? '');
    await client.command('saveOntology', { ontology, baseRevision: 0 });
    await client.command('addFiles', {
      source: 'hr',
      files: [await client.upload('2024-01-01.csv', await openAsBlob(csv))],
    });
    await client.command('saveMapping', { mapping });
    await client.load();
    const firsts = [];
    for (const [kind, { password: secret, ...login }] of Object.entries({
      postgres: postgres.login,
      neo4j: neo4j.login,
    })) {
      const id = await client.command<string>('saveDestination', {
        secret,
        destination: { kind, name: kind, tls: 'off', ...login },
      });
      firsts.push({ kind, id, first: await pushed(client, id) });
    }
    await client.command('addFiles', {
      source: 'hr',
      files: [await client.upload('2024-02-01.csv', await changedPart(csv))],
    });
    await client.load();
    console.log(`\nPushing ${formatCount(rows)} employees, and then a version with 1% of them changed`);
    for (const { kind, id, first } of firsts) {
      const second = await pushed(client, id);
      const said = ({ seconds, written }: typeof first): string =>
        `${formatCount(written)} written in ${seconds.toFixed(2)} s`;
      console.log(
        `  ${kind}: ${said(first)}, then ${said(second)}: ${(second.seconds / first.seconds).toFixed(3)} of the first`,
      );
    }
    const changed = Math.ceil(rows / 100);
    assert.deepEqual(
      await neo4j.query(
        "MATCH (e:Employee) RETURN count(e) AS all, count(CASE WHEN e.full_name STARTS WITH 'Dr ' THEN 1 END) AS changed",
      ),
      [{ all: rows, changed }],
    );
    assert.equal(
      Number((await postgres.query('SELECT count(*) FROM mapwright.node_employee')).rows[0].count),
      rows + changed,
    );
  } finally {
    await Promise.all([server.stop(), postgres.stop(), neo4j.stop()]);
  }
}
