import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdirSync, openAsBlob, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount } from '../engine/model/wording';
import type { LoadRow } from '../services/loads/browse-loads';
import { mapping, ontology, writeEmployeeProject } from './employee-project';
import { DEPARTMENT_COUNT } from './employees';
import { type Cost, costOfProcess, median, secondsFor, WORK_FOLDER } from './measure';
import { Client, startServer } from './server';

const PEER = '@ladybugdb/core@0.22.0';
const ROUNDS = 5;

function installPeer(): void {
  const cwd = join(WORK_FOLDER, 'peers');
  if (existsSync(join(cwd, 'node_modules'))) return;
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{}');
  execSync(`npm install --no-audit --no-fund --loglevel=error ${PEER}`, { cwd, stdio: 'inherit' });
}

/** Upload, Save and Load on a running server. The cost is spread over processes, so only the time is given. */
async function throughConsole(csv: string, expected: number[]): Promise<Partial<Cost>> {
  const server = await startServer();
  try {
    const client = await Client.signedInAt(server.setupLink as string);
    await client.command('saveOntology', { ontology, baseRevision: 0 });
    const seconds = await secondsFor(async () => {
      const { id } = await client.upload('employees.csv', await openAsBlob(csv));
      await client.command('saveMapping', { mapping, attachment: { id, name: 'employees.csv' } });
      const { version } = await client.load<LoadRow>();
      const [employees = 0, departments = 0, worksIn = 0, reportsTo = 0] = expected;
      assert.deepEqual([version?.nodes, version?.edges], [employees + departments, worksIn + reportsTo]);
    });
    return { seconds };
  } finally {
    await server.stop();
  }
}

/** Employees from CSV to a stored graph, side by side. Every contestant's counts are checked. */
export async function raceLoads(rows: number): Promise<void> {
  installPeer();
  const project = join(WORK_FOLDER, 'employees');
  const out = join(WORK_FOLDER, 'out');
  const csv = await writeEmployeeProject(project, rows);
  const expected = [rows, Math.min(rows, DEPARTMENT_COUNT), rows, rows - 1];

  const ladybug = async (mode: string): Promise<Cost> => {
    const [script, database] = ['build/tools/ladybug.js', join(out, 'graph')];
    const cost = await costOfProcess([script, mode, database, csv]);
    assert.deepEqual(
      String(execFileSync(process.execPath, [script, 'count', database]))
        .trim()
        .split('\n')
        .map(Number),
      expected,
    );
    return cost;
  };
  const contestants: Record<string, { rounds: number; run(): Promise<Partial<Cost>> }> = {
    'Ladybug COPY': { rounds: ROUNDS, run: () => ladybug('copy') },
    'Ladybug MERGE': { rounds: 1, run: () => ladybug('merge') },
    'mapwright build': {
      rounds: ROUNDS,
      async run() {
        const cost = await costOfProcess(['bin/mapwright.js', 'build', project, '--out', out, '--strict']);
        const { nodes, edges } = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'));
        assert.deepEqual([...Object.values(nodes), ...Object.values(edges)], expected);
        return cost;
      },
    },
    'Mapwright console': { rounds: 3, run: () => throughConsole(csv, expected) },
  };

  // Rounds interleave, so that a noisy minute falls on everyone.
  const costs = new Map(Object.keys(contestants).map((name): [string, Partial<Cost>[]] => [name, []]));
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [name, { rounds, run }] of Object.entries(contestants)) {
      rmSync(out, { recursive: true, force: true });
      mkdirSync(out);
      if (round < rounds) costs.get(name)?.push(await run());
    }
  }
  const typical = (name: string, field: keyof Cost): number =>
    median(costs.get(name)?.flatMap((cost) => cost[field] ?? []) ?? []);
  const shown = (value: number, digits: number): number | string =>
    Number.isNaN(value) ? '' : Number(value.toFixed(digits));
  console.log(`\n${formatCount(rows)} employees, CSV to stored graph (medians)`);
  console.table(
    Object.fromEntries(
      [...costs.keys()].map((name) => [
        name,
        {
          seconds: shown(typical(name, 'seconds'), 2),
          'CPU seconds': shown(typical(name, 'cpuSeconds'), 2),
          'peak MB': shown(typical(name, 'megabytes'), 0),
          'times as fast as COPY': shown(typical('Ladybug COPY', 'seconds') / typical(name, 'seconds'), 2),
        },
      ]),
    ),
  );
}
