import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { literal, sql } from '~/engine/sql/sql';
import { csv, person, typed } from '../support/documents';
import { projectFiles, testEngine } from '../support/engine';

const { folder, engine } = await testEngine();
const SAMPLE = 'examples/larkspur-bikes';

function mapwright(...args) {
  const scratch = folder();
  const run = spawnSync(process.execPath, ['bin/mapwright.js', ...args], {
    encoding: 'utf8',
    env: { ...process.env, TMPDIR: scratch, TZ: 'Asia/Tokyo', OPENAI_API_KEY: '', OPENAI_BASE_URL: '' },
  });
  expect(readdirSync(scratch), 'nothing is left behind').toEqual([]);
  expect(run.stderr).not.toMatch(/^\s+at /m);
  return run;
}

test('inspect gives columns, rows and the layout', () => {
  const file = join(folder({ 'a.csv': csv('Report', 'ID;Pay', ' A ;1,5') }), 'a.csv');
  expect(JSON.parse(mapwright('inspect', file, '--json', '--rows').stdout)).toMatchObject({
    columns: [{ header: 'ID', name: 'id', type: 'text', samples: ['A'] }, { type: 'number' }],
    rows: [[' A ', '1,5']],
    layout: { delimiter: ';', headerRow: 2 },
  });
});

test('rows of long text are staged in little memory, and too little is named as the cause', () => {
  const rows = Array.from({ length: 60_000 }, (_, index) => `${index},${`${index} `.repeat(500)}`);
  const file = join(folder({ 'long.csv': csv('id,text', rows.join('\n')) }), 'long.csv');
  const within = (limit) => {
    vi.stubEnv('MAPWRIGHT_MEMORY_LIMIT', limit);
    const run = mapwright('inspect', file);
    vi.unstubAllEnvs();
    return run;
  };
  expect(within('200MB').stdout).toMatch(/^60,000 records/);
  expect(within('10MB')).toMatchObject({ status: 1, stderr: expect.stringContaining('raise MAPWRIGHT_MEMORY_LIMIT') });
});

test('automap gives each column a target, or null, with candidates and reasons', () => {
  const file = join(folder({ 'staff.csv': csv('Emp No,Wage,Shoe', 'E1,10,41', 'E2,12,38') }), 'staff.csv');
  const run = (...more) => mapwright('automap', file, '--ontology', ...more);
  expect(JSON.parse(run(`${SAMPLE}/ontology.json`, '--json').stdout)).toMatchObject({
    entity: 'Employee',
    suggestions: [
      { header: 'Emp No', target: 'Employee.employee_id' },
      {
        target: 'Employee.salary',
        candidates: expect.arrayContaining([{ target: 'Employee.salary', score: 0.92, reason: 'The names agree.' }]),
      },
      { target: null },
    ],
  });
  expect(run(`${SAMPLE}/ontology.json`).stdout).toMatch(/^Wage +Employee.salary \(92%\)/m);
  expect(run(file)).toMatchObject({ status: 1, stderr: expect.stringContaining('not valid JSON') });
});

test('check passes the sample, and names each document’s problem', () => {
  expect(mapwright('check', SAMPLE).status).toBe(0);
  const broken = mapwright(
    'check',
    folder({
      ...projectFiles({ hr: [{ nodes: [person('jbo')] }, { 'a.csv': csv('id,jbo') }] }),
      'mappings/torn.json': '{',
    }),
    '--json',
  );
  expect([broken.status, JSON.parse(broken.stdout).issues.map(({ mapping, code }) => `${mapping} ${code}`)]).toEqual([
    1,
    ['torn malformed', 'hr unknown_property'],
  ]);
});

test('build fails where a snapshot’s unreadable row may be what ends a node, unless that is approved', () => {
  const months = (...rows) =>
    folder(
      projectFiles({
        hr: [
          { fileType: 'temporal', nodes: [person('job')] },
          {
            '2024-01-01.csv': csv('id,job', 'A,Cook', 'B,Cook', 'C,Cook'),
            '2024-02-01.csv': csv('id,job', 'A,Cook', 'C,Cook', ...rows),
          },
        ],
      }),
    );
  const built = (project, ...flags) => mapwright('build', project, '--out', folder(), ...flags);
  expect(built(months('B,Cook,head'))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/2024-02-01\.csv has 1 unreadable row, and would end 1 Person node.*--approve/s),
  });
  expect(built(months('B,Cook,head'), '--approve').status).toBe(0);
  expect(built(months('B,Baker', ',Cook')).status).toBe(0);
});

test('build writes Parquet with history and provenance, and --strict fails on rejects', async () => {
  const out = folder({ 'notes.txt': 'mine' });
  expect([
    mapwright('build', SAMPLE, '--out', out, '--format', 'csv').status,
    mapwright('build', SAMPLE, '--out', out, '--strict').status,
  ]).toEqual([0, 1]);
  expect(readdirSync(out).sort()).toEqual(['edges', 'events', 'nodes', 'notes.txt', 'rejects.parquet', 'report.json']);
  const rows = await engine.read((session) =>
    session.rows(
      sql`SELECT job_title, _feed, _row FROM read_parquet(${literal(join(out, 'nodes', 'Employee.parquet'))}) WHERE employee_id = 'E07' ORDER BY _valid_from`,
    ),
  );
  const { feeds } = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'));
  expect(rows.map((row) => `${row.job_title}, ${feeds.nodes.Employee[row._feed].file} ${row._row}`)).toEqual([
    'Mechanic, 2025-01-31-staff.csv 8',
    'Senior Mechanic, 2025-02-28-staff.csv 8',
  ]);
});

test('in CSV, text stays text and a name stays inside the folder', () => {
  const ontology = { entities: [{ name: '../Person', key: ['id'], properties: typed({ id: 'text', pay: 'number' }) }] };
  const out = folder();
  mapwright(
    'build',
    folder(
      projectFiles(
        {
          hr: [{ nodes: [{ ...person('pay'), entity: '../Person' }] }, { 'a.csv': csv('id,pay', '=1+1,-5', 'B,@cmd') }],
        },
        ontology,
      ),
    ),
    '--out',
    out,
    '--format',
    'csv',
  );
  expect(readFileSync(join(out, 'nodes', '%2e.%2fPerson.csv'), 'utf8')).toContain("\n'=1+1,-5.0,");
  expect(readFileSync(join(out, 'rejects.csv'), 'utf8')).toContain(",'@cmd,");
});

test('build does not overwrite what it did not write', () => {
  const out = folder({ 'nodes/mine.txt': 'mine' });
  expect(mapwright('build', SAMPLE, '--out', out)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is in the way'),
  });
  expect(readdirSync(join(out, 'nodes'))).toEqual(['mine.txt']);
});

test('ask gives cards', () => {
  const { cards } = JSON.parse(mapwright('ask', SAMPLE, 'Unmap city', '--mapping', 'Customers', '--json').stdout);
  expect(cards).toMatchObject([
    { kind: 'mapping', changes: ['Unmap Customer.city (was “city”).'], mapping: { name: 'Customers' } },
  ]);
});

test('ask counts a card’s vault with the project’s settings', () => {
  const mapping = { nodes: [person('job')], vault: { hubs: [{ node: 'person' }] } };
  const files = projectFiles({ hr: [mapping, { '2024-01-01.csv': csv('id,job', 'a,Cook', 'A,Chef') }] }, undefined, {
    'project.json': { vault: { upperCaseKeys: true } },
  });
  const { cards } = JSON.parse(mapwright('ask', folder(files), 'Unmap job', '--mapping', 'hr', '--json').stdout);
  expect(cards[0].evidence.vault).toEqual({ hub_person: 1 });
});

test.each([
  [2, ['build', SAMPLE], /--out/],
  [2, ['fly'], /unknown command/],
  [1, ['inspect', 'nothing.csv'], /no file nothing.csv/],
  [1, ['check', 'docs'], /no ontology.json/],
  [1, ['ask', SAMPLE, 'hello', '--mapping', 'Staf'], /Did you mean “Staff”/],
])('status %d for %j', (status, args, message) => {
  expect(mapwright(...args)).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
});

test.each(['latin1', 'utf16le'])('the built command reads %s', (encoding) => {
  const text = `${encoding === 'utf16le' ? '\uFEFF' : ''}${csv('id,name', '1,Hélène préfère le café à Besançon')}`;
  const file = join(folder({ 'a.csv': Buffer.from(text, encoding) }), 'a.csv');
  expect(JSON.parse(mapwright('inspect', file, '--json', '--rows').stdout).rows).toEqual([
    ['1', 'Hélène préfère le café à Besançon'],
  ]);
});

test('a transformer runs in the built command, in UTC whatever the machine’s zone', () => {
  const code = 'const transform = ({ id }) => ({ id, job: new Date(2024, 0, 5) })';
  const project = folder(
    projectFiles({ hr: [{ nodes: [person('job')] }, { 'a.csv': csv('id', 'A') }, { transformer: 't' }] }, undefined, {
      'transformers/t.js': code,
    }),
  );
  const out = folder();
  expect(mapwright('build', project, '--out', out, '--format', 'jsonl').status).toBe(0);
  expect(JSON.parse(readFileSync(join(out, 'nodes.jsonl'), 'utf8')).properties.job).toBe('2024-01-05T00:00:00.000Z');
});

test('build writes each format for the time that is asked, over what it wrote before', () => {
  const files = { '2024-01-01.csv': csv('id,name', 'A,Al'), '2024-03-01.csv': csv('id,name', 'A,Alan') };
  const project = folder(
    projectFiles({ hr: [{ nodes: [person('name')], vault: { hubs: [{ node: 'person' }] } }, files] }),
  );
  const out = folder();
  const build = (...more) => mapwright('build', project, '--out', out, ...more);
  const names = (...more) => {
    expect(build('--format', 'ntriples', ...more).status).toBe(0);
    return readFileSync(join(out, 'graph.nt'), 'utf8')
      .match(/(?<=")Al\w*/g)
      .sort();
  };
  expect(build('--as-of', '2024-02-01').stderr).toContain('1 vault row');
  expect([names(), names('--as-of', '2024-02-01'), names('--history')]).toEqual([['Alan'], ['Al'], ['Al', 'Alan']]);
  expect(readdirSync(out)).toEqual(['graph.nt', 'rejects.csv', 'report.json']);
  expect(build('--as-of', 'yesterday')).toMatchObject({ status: 1, stderr: expect.stringContaining('is no date') });
  expect(build('--as-of', 'now', '--history').status).toBe(2);
});
