// What a new month costs on top of a year of snapshots, through the console.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount } from '../engine/model/wording';
import type { LoadRow } from '../services/loads/browse-loads';
import { mergeWithDlt } from './dlt';
import { mapping, ontology } from './employee-project';
import { DEPARTMENT_COUNT, writeMonths } from './employees';
import { median, secondsFor, WORK_FOLDER } from './measure';
import { Client, startServer } from './server';

const MONTHS = 13;
const ROUNDS = 3;

interface Step {
  upload: number;
  load: number;
  row: LoadRow;
}

/** On a fresh server, adds each group of files and loads. */
async function inSteps(...groups: string[][]): Promise<Step[]> {
  const server = await startServer();
  try {
    const client = await Client.signedInAt(server.setupLink as string);
    await client.command('saveOntology', { ontology, baseRevision: 0 });
    await client.command('saveMapping', { mapping: { ...mapping, fileType: 'temporal' } });
    const steps: Step[] = [];
    for (const paths of groups) {
      const upload = await secondsFor(async () => {
        if (paths.length)
          await client.command('addFiles', { source: mapping.source, files: await client.uploadAll(paths) });
      });
      // As a person would, which lets the server start its next worker.
      await new Promise((resolve) => setTimeout(resolve, 1_000));
      const row = await client.load<LoadRow>();
      assert.equal(row.state, 'done', row.failure?.message);
      steps.push({ upload, load: row.seconds as number, row });
    }
    return steps;
  } finally {
    await server.stop();
  }
}

export async function timeHistory(people: number): Promise<void> {
  const folder = join(WORK_FOLDER, 'months');
  mkdirSync(folder, { recursive: true });
  const files = await writeMonths(folder, people, MONTHS);
  const rounds: Record<string, Step>[] = [];
  const peer: number[] = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    const [full] = (await inSteps(files)) as [Step];
    const [, unchanged, added] = (await inSteps(files.slice(0, -1), [], files.slice(-1))) as [Step, Step, Step];
    const counts = ({ row: { version } }: Step): unknown[] => [
      version?.state,
      version?.nodes,
      version?.edges,
      version?.rejects,
    ];
    assert.deepEqual(counts(added), counts(full));
    assert.equal(full.row.version?.nodes, people + Math.min(people, DEPARTMENT_COUNT));
    assert.equal(unchanged.row.sameAs?.number, 1);
    const { seconds, current, versions } = mergeWithDlt(files);
    assert.ok(current === people && versions > people);
    peer.push(seconds);
    rounds.push({
      [`All ${MONTHS} months`]: full,
      'Nothing new': unchanged,
      [`Month ${MONTHS} on top of ${MONTHS - 1}`]: added,
    });
  }
  const typical = (name: string, cost: (step: Step) => number): number =>
    median(rounds.map((round) => cost(round[name] as Step)));
  const names = Object.keys(rounds[0] ?? {});
  const shown = (name: string, cost: (step: Step) => number): [number, number] => [
    Number(typical(name, cost).toFixed(2)),
    Number((typical(name, cost) / typical(names[0] as string, cost)).toFixed(2)),
  ];
  console.log(`\nMonthly snapshots of ${formatCount(people)} people, 2% changing a month (medians)`);
  console.table(
    Object.fromEntries(
      names.map((name) => {
        const [[load, loadShare], [both, bothShare]] = [
          shown(name, (step) => step.load),
          shown(name, (step) => step.upload + step.load),
        ];
        return [
          name,
          {
            'load, seconds': load,
            'of a full load': loadShare,
            'with upload, seconds': both,
            'of a full rebuild': bothShare,
          },
        ];
      }),
    ),
  );
  const ours = typical(names.at(-1) as string, (step) => step.upload + step.load);
  console.log(
    `dlt's SCD2 merge of month ${MONTHS}: ${median(peer).toFixed(2)} s. With its upload, Mapwright is ${(median(peer) / ours).toFixed(2)} times as fast.`,
  );
}
