import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dryRun } from '~/engine/run/dry-run';
import { boss, csv, link, person, team } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, project } = await testEngine();

async function evidenceFor(feeds) {
  const { mappings, ...rest } = await project(feeds);
  const stored = readdirSync(engine.store.tablesFolder);
  const evidence = await engine.read((session) =>
    dryRun(session, mappings[0], { ...rest, mappings: mappings.slice(1) }),
  );
  expect(readdirSync(engine.store.tablesFolder)).toEqual(stored);
  return evidence;
}

const manyRows = (line) => Array.from({ length: 120_000 }, (_, index) => line(index)).join('\n');

test('it counts what the mapping gives, and finds references in other mappings', async () => {
  const evidence = await evidenceFor({
    hr: [
      { nodes: [person('pay'), team({ action: 'match' })], relations: [link('IN')] },
      { 'a.csv': csv('id,pay,team', 'A,lots,T', 'B,2,X', 'C,3,X') },
    ],
    teams: [{ nodes: [team()] }, { 'a.csv': csv('team', 'T', 'U') }],
  });
  expect(evidence).toMatchObject({
    rows: 3,
    totalRows: 3,
    edges: { IN: 1 },
    problems: [
      { code: 'unmatched', count: 2, examples: ['X'] },
      { code: 'bad_value', column: 'pay', examples: ['lots'] },
    ],
  });
  expect(evidence.nodes).toEqual({ Person: 3 });
});

test('a sample says so, and its references are looked up in the whole file', async () => {
  const evidence = await evidenceFor({
    hr: [
      { nodes: [person(), boss()], relations: [link('REPORTS_TO', 'boss')] },
      {
        'a.csv': csv(
          'id,boss',
          manyRows((index) => `P${index},P119999`),
        ),
      },
    ],
  });
  expect(evidence).toMatchObject({
    rows: 100_000,
    totalRows: 120_000,
    nodes: { Person: 100_000 },
    edges: { REPORTS_TO: 100_000 },
    problems: [],
  });
});

test('a cell beyond the sample still settles the date order', async () => {
  const evidence = await evidenceFor({
    hr: [
      { nodes: [person('born')] },
      {
        'a.csv': csv(
          'id,born',
          manyRows((index) => `P${index},03/04/2001`),
          'Z,25/04/2001',
        ),
      },
    ],
  });
  expect(evidence).toMatchObject({ rows: 120_001, problems: [] });
});

test('a correction counts the rows that find what they are aimed at', async () => {
  const evidence = await evidenceFor({
    fixes: [
      { type: 'correction', correction: 'edit', nodes: [{ ...person('pay'), action: 'match' }] },
      { '2024-02-01.csv': csv('id,pay', 'A,5', 'B,6', 'Z,7') },
    ],
    hr: [{ nodes: [person('pay')] }, { '2024-01-01.csv': csv('id,pay', 'A,1', 'B,2') }],
  });
  expect(evidence).toMatchObject({ rows: 3, loaded: 2, problems: [{ code: 'unmatched', examples: ['Z'] }] });
});
