// The ways in which Mapwright takes a project folder's files to a graph.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../engine/model/collections';
import type { LoadRow } from '../services/loads/browse-loads';
import { DEPARTMENT_COUNT } from './employees';
import { type Cost, costOfProcess, secondsFor, WORK_FOLDER } from './measure';
import { Client, startServer } from './server';

export const OUT = join(WORK_FOLDER, 'out');

export interface Counts {
  nodes: number;
  edges: number;
  rejects: number;
}

export const employeeCounts = (rows: number): Counts => ({
  nodes: rows + Math.min(rows, DEPARTMENT_COUNT),
  edges: 2 * rows - 1,
  rejects: 0,
});

const readJson = (...path: string[]): ReturnType<typeof JSON.parse> => JSON.parse(readFileSync(join(...path), 'utf8'));

export async function byCommand(project: string, expected: Counts, ...words: string[]): Promise<Cost> {
  rmSync(OUT, { recursive: true, force: true });
  const cost = await costOfProcess(['bin/mapwright.js', 'build', project, '--out', OUT, ...words]);
  const { nodes, edges, rejects } = readJson(OUT, 'report.json');
  assert.deepEqual({ nodes: sum(Object.values(nodes)), edges: sum(Object.values(edges)), rejects }, expected);
  return cost;
}

/** Upload, Save and Load on a running server. The cost is spread over processes, so only the time is given. */
export async function byConsole(
  project: string,
  expected: Counts,
  env?: Record<string, string>,
): Promise<Partial<Cost>> {
  const server = await startServer({ env });
  try {
    const client = await Client.signedInAt(server.setupLink as string);
    await client.command('saveOntology', { ontology: readJson(project, 'ontology.json'), baseRevision: 0 });
    const mapping = readJson(project, 'mappings', readdirSync(join(project, 'mappings'))[0] as string);
    const folder = join(project, 'sources', mapping.source);
    const seconds = await secondsFor(async () => {
      const files = await client.uploadAll(readdirSync(folder).map((name) => join(folder, name)));
      await client.command('addFiles', { source: mapping.source, files: files.map(({ id }) => ({ id })) });
      await client.command('saveMapping', { mapping });
      const { version, failure } = await client.load<LoadRow>();
      assert.deepEqual(
        { nodes: version?.nodes, edges: version?.edges, rejects: version?.rejects },
        expected,
        failure?.message,
      );
    });
    return { seconds };
  } finally {
    await server.stop();
  }
}
