// Explore over HTTP on the loaded employees, a tenth of whom report to one manager.

import assert from 'node:assert/strict';
import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { applyEdits } from '../engine/model/apply-edits';
import { formatCount } from '../engine/model/wording';
import type { Neighbours } from '../engine/query/graph';
import type { Listed } from '../engine/query/listing';
import { SORTED_FROM } from '../engine/query/sorted-copies';
import type { NodeDetail } from '../services/loads/explore';
import { mapping, ontology, writeEmployeeProject } from './employee-project';
import { employeeId } from './employees';
import { medianSeconds, secondsFor, WORK_FOLDER } from './measure';
import type { RunningServer } from './server';
import { Client, startServer } from './server';

const ROUNDS = 9;
const HUB = employeeId(1);

export async function timeExplore(rows: number): Promise<void> {
  const csv = await writeEmployeeProject(join(WORK_FOLDER, 'employees'), rows);
  const server = await startServer();
  const client = await Client.signedInAt(server.setupLink ?? '');
  await client.command('saveOntology', { ontology, baseRevision: 0 });
  const formula = `if (endsWith(column("employee_id"), "7")) "${HUB}" else column("manager_id")`;
  await client.command('saveMapping', {
    mapping: applyEdits(mapping, [{ op: 'map_property', node: 'manager', property: 'employee_id', formula }]),
    attachment: { ...(await client.upload('employees.csv', await openAsBlob(csv))), name: 'employees.csv' },
  });
  await client.load();

  const table = (query: string) => async (): Promise<void> => {
    const { table: found } = await client.data<{ table: Listed }>(
      `/explore?entity=Employee&${query}`,
      'explore._index',
    );
    assert(found.rows.length > 0);
  };
  const node = (key: string) => async (): Promise<void> => {
    const found = await client.data<NodeDetail>(`/explore/node?entity=Employee&key=${key}`, 'explore.node');
    assert.deepEqual(found.node.key, [key]);
  };
  const jobs: Record<string, () => Promise<unknown>> = {
    'a page': table(''),
    'page 100': table('page=100'),
    'a page, sorted': table('sort=salary&down=1'),
    'a page, filtered': table(`where=${encodeURIComponent('[["salary","least","90000"]]')}`),
    'a node': node(employeeId(Math.floor(rows / 2))),
    'the node with most edges': node(HUB),
    'its neighbours': async () => {
      const groups = await client.command<Neighbours[]>('neighbours', { entity: 'Employee', key: [HUB] });
      assert(groups.some(({ total }) => total >= rows / 10));
    },
    'a search across the graph': () => client.data('/explore?q=e004242', 'explore._index'),
  };
  console.log(`\nExplore, ${formatCount(rows)} employees`);
  console.log(`  the first page of a version: ${Math.round(1000 * (await secondsFor(table(''))))} ms`);
  console.log(
    `  sorting its tables, in the background: ${(await secondsFor(() => whenSorted(server, rows))).toFixed(1)} s`,
  );
  for (const [name, job] of Object.entries(jobs))
    console.log(`  ${name}: ${Math.round(1000 * (await medianSeconds(ROUNDS, job)))} ms`);
  await server.stop();
}

/** Waits for the sorted copies that the first visit to a large version asks for. */
export async function whenSorted(server: RunningServer, rows: number, times = 1): Promise<void> {
  while (rows > SORTED_FROM && server.log().split('"kind":"sort","state"').length <= times) await setTimeout(50);
}
