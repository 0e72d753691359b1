// Signed-in people browse over HTTP while a large load runs.

import assert from 'node:assert/strict';
import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { formatCount } from '../engine/model/wording';
import type { LoadDetail } from '../services/loads/browse-loads';
import type { SourceRow } from '../services/sources/browse-sources';
import { mapping, ontology, writeEmployeeProject } from './employee-project';
import { employeeId } from './employees';
import { whenSorted } from './explore';
import { median, secondsFor, WORK_FOLDER } from './measure';
import { Client, startServer } from './server';

const PEOPLE = 50;
/** The mean pause between one person's clicks: that of the TPC-W web benchmark, and that of people in a hurry. */
const PACES = [
  { pauseMs: 7_000, loads: 10 },
  { pauseMs: 2_000, loads: 3 },
];

const percentile = (times: readonly number[], share: number): number =>
  Math.round(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] ?? Number.NaN);

export async function timeCrowd(rows: number): Promise<void> {
  const csv = await writeEmployeeProject(join(WORK_FOLDER, 'employees'), rows);
  const server = await startServer();
  const admin = await Client.signedInAt(server.setupLink ?? '');
  await admin.command('saveOntology', { ontology, baseRevision: 0 });
  const attachment = { ...(await admin.upload('2024-01-01.csv', await openAsBlob(csv))), name: '2024-01-01.csv' };
  const { id } = await admin.command<{ id: string }>('saveMapping', { mapping, attachment });
  const first = await admin.load<LoadDetail>();
  const [source] = (await admin.command<{ rows: SourceRow[] }>('listSources')).rows;
  const people: Client[] = [];
  for (let count = 0; count < PEOPLE; count += 1) {
    const token = await admin.command('invite', {
      email: `reader${count}@example.com`,
      isAdmin: false,
      grants: { ontology: 'read', sources: 'read', data: 'read' },
    });
    people.push(await Client.signedInAt(`${server.origin}/join/${token}`));
  }

  const any = (limit: number): number => Math.floor(Math.random() * limit);
  const pages: Record<string, () => [path: string, route: string]> = {
    home: () => ['/', '_index'],
    sources: () => ['/sources', 'sources._index'],
    'a source': () => [`/sources/${source?.id}?page=${1 + any(100)}`, 'sources.$id'],
    ontology: () => ['/ontology', 'ontology'],
    mappings: () => ['/mappings', 'mappings._index'],
    'a mapping': () => [`/mappings/${id}`, 'mappings.$id'],
    loads: () => ['/loads', 'loads._index'],
    'a load': () => [`/loads/${first.id}`, 'loads.$id'],
    'an Explore table': () => [`/explore?entity=Employee&page=${1 + any(100)}`, 'explore._index'],
    'a node': () => [`/explore/node?entity=Employee&key=${employeeId(any(rows))}`, 'explore.node'],
  };
  const names = Object.keys(pages);
  let round = 0;
  for (const { pauseMs, loads } of PACES) {
    const visits: { name: string; ms: number }[] = [];
    const seconds: number[] = [];
    for (const last = round + loads; round < last; round += 1) {
      // A file that differs, in place of the last, so that every table is made anew.
      const file = new Blob([await openAsBlob(csv), `${employeeId(rows + round)},New,,,,,,,,D0,Unit 0,\n`]);
      await admin.command('addFiles', {
        source: 'hr',
        files: [await admin.upload('2024-01-01.csv', file)],
        onSameDate: 'replace',
      });
      await admin.data('/explore', 'explore._index');
      await whenSorted(server, rows, round + 1);
      let isLoading = true;
      const browsing = people.map(async (person) => {
        for (await setTimeout(any(pauseMs)); isLoading; await setTimeout(any(2 * pauseMs))) {
          const name = names[any(names.length)] as string;
          const [path, route] = (pages[name] as () => [string, string])();
          visits.push({
            name,
            ms: 1000 * (await secondsFor(() => person.data(path, route))),
          });
        }
      });
      const load = await admin.load<LoadDetail>();
      isLoading = false;
      await Promise.all(browsing);
      assert.equal(load.report?.nodes.Employee, rows + 1);
      seconds.push(load.seconds ?? 0);
    }

    const times = (name?: string): number[] =>
      visits.filter((visit) => (name ?? visit.name) === visit.name).map(({ ms }) => ms);
    const summary = (name?: string): string =>
      `median ${percentile(times(name), 0.5)} ms, 95th percentile ${percentile(times(name), 0.95)} ms`;
    console.log(
      `\n${PEOPLE} people, who pause for ${pauseMs / 1000} s between pages, browse while ${formatCount(rows)} employees load`,
    );
    console.log(`  ${formatCount(visits.length)} pages: ${summary()}`);
    for (const name of names) console.log(`    ${name}: ${summary(name)}`);
    console.log(`  the load: ${median(seconds).toFixed(1)} s, and ${first.seconds?.toFixed(1)} s alone`);
  }
  await server.stop();
}
