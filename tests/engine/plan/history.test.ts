import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GUIDE, SETTING_EXAMPLES } from '~/engine/model/guide';
import { CORRECTIONS, FILE_TYPES, MAPPING_TYPES, OVERRIDES } from '~/engine/model/mapping';
import { boss, csv, happening, link, PEOPLE, person, team } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, load, project, publish } = await testEngine();

const column = (name) => ({ column: name });
const dated = { eventDate: column('at'), nodes: [person('job')] };

function mappingFor(choice, [header]) {
  const has = (name) => (header.split(',').includes(name) ? column(name) : undefined);
  const choices = { type: MAPPING_TYPES, fileType: FILE_TYPES, correction: CORRECTIONS, override: OVERRIDES };
  return {
    type: CORRECTIONS.includes(choice) ? 'correction' : has('code') && 'lookup',
    ...(choice === 'targetGroup' && { fileType: 'temporal', targetGroup: 'all' }),
    ...Object.fromEntries(
      Object.keys(choices)
        .filter((setting) => choices[setting].includes(choice))
        .map((setting) => [setting, choice]),
    ),
    eventDate: has('date'),
    validUntil: has('until'),
    recordPeriod: has('period'),
    action: has('action'),
    recordIdColumn: has('record')?.column,
    timestampColumn: has('stamp')?.column,
    tenantColumn: has('tenant')?.column,
    log: { attribute: has('attribute'), value: has('value') },
    subjects: { entity: has('entity'), key: has('key') },
    lookup: has('code') && { key: has('code'), properties: { title: has('title') } },
    nodes: has('id') ? [has('job') ? person('job') : person()] : [],
  };
}

const EXAMPLES = [
  ...Object.entries(GUIDE).map(([choice, { example }]) => [choice, example]),
  ...Object.entries(SETTING_EXAMPLES),
];

test.each(EXAMPLES.filter(([, example]) => example))(
  'the example of %s is what a load gives',
  async (choice, { loaded, files, graph }) => {
    const feeds = loaded ? { base: [mappingFor('regular', loaded), { '2024-01-01.csv': csv(...loaded) }] } : {};
    for (const [label, lines] of Object.entries(files)) {
      const [day, name = 'own'] = label.split(' ');
      feeds[name] = [mappingFor(choice, lines), { ...feeds[name]?.[1], [`${day}.csv`]: csv(...lines) }];
    }
    const titles = { name: 'Titles', entity: 'Person', kind: 'replace', lookup: 'own', property: 'job', with: 'title' };
    const { raw } = await load(feeds, PEOPLE, {
      'project.json': { tenantCode: 'us' },
      'rules.json': feeds.own?.[0].lookup ? [titles] : [],
    });
    expect(
      raw.nodes
        .map(({ key, properties, validFrom, validTo }) =>
          [key, properties.job, validFrom.slice(0, 10), validTo?.slice(0, 10)].join(),
        )
        .toSorted(),
    ).toEqual(graph.toSorted());
  },
);

test('a range ends after its last day in the source’s zone, at a written time exactly, and never in the year 9999', async () => {
  const rows = csv(
    'id,at,until,job',
    'A,2024-03-01,31.03.2024,x',
    'B,2024-03-01,2024-03-31 00:00,x',
    'C,2024-03-01,9999-12-31,x',
    'D,2024-03-01,2024-02-29,x',
  );
  const { raw, rejects } = await load({
    hr: [
      { ...dated, fileType: 'validity-range', validUntil: column('until') },
      { 'a.csv': rows },
      { timeZone: 'Europe/Berlin' },
    ],
  });
  expect(raw.nodes.map(({ key, validFrom, validTo }) => `${key} ${validFrom} ${validTo}`).sort()).toEqual([
    'A 2024-02-29T23:00:00Z 2024-03-31T22:00:00Z',
    'B 2024-02-29T23:00:00Z 2024-03-30T23:00:00Z',
    'C 2024-02-29T23:00:00Z null',
  ]);
  expect(rejects).toEqual(['5 bad_value until']);
});

test('of many overlapping ranges, the latest that is still in force shows', async () => {
  const day = (offset) => new Date(Date.UTC(2024, 0, 1 + offset)).toISOString().slice(0, 10);
  const ranges = Array.from({ length: 60 }, (_, start) => ({
    start,
    last: start + ((start * 37) % 41),
    job: `job${start % 7}`,
  }));
  const { raw } = await load({
    hr: [
      { ...dated, fileType: 'validity-range', validUntil: column('until') },
      {
        'a.csv': csv('id,at,until,job', ...ranges.map(({ start, last, job }) => `A,${day(start)},${day(last)},${job}`)),
      },
    ],
  });
  const offsets = Array.from({ length: 105 }, (_, offset) => offset);
  const shown = (offset) =>
    raw.nodes
      .filter(({ validFrom, validTo }) => validFrom.slice(0, 10) <= day(offset) && day(offset) < validTo.slice(0, 10))
      .map(({ properties }) => properties.job);
  expect(offsets.map(shown)).toEqual(
    offsets.map((offset) =>
      ranges
        .filter(({ start, last }) => start <= offset && offset <= last)
        .slice(-1)
        .map(({ job }) => job),
    ),
  );
});

test('a log reads each attribute as its own type, with its own spelling', async () => {
  const { current, rejects } = await load({
    hr: [
      { fileType: 'transactional-log', log: { attribute: column('field'), value: column('new') }, nodes: [person()] },
      {
        'a.csv': csv(
          'id;field;new',
          'A;PAY;1.234,5',
          'A;Born;13/02/2001',
          'B;born;03/04/2001',
          'B;pay;lots',
          'B;name;1,5',
          'C;id;D',
        ),
      },
    ],
  });
  expect(current('Person')).toEqual({
    A: { id: 'A', pay: 1234.5, born: '2001-02-13' },
    B: { id: 'B', name: '1,5', born: '2001-04-03' },
  });
  expect(rejects).toEqual(['5 bad_value new', '7 unknown_attribute field']);
});

test('a `one` edge keeps its properties through an edit, and an undated delete must name its present end', async () => {
  const member = { nodes: [person(), team()], relations: [link('IN', 'team', 'share')] };
  const finding = { ...member, type: 'correction', nodes: member.nodes.map((node) => ({ ...node, action: 'match' })) };
  const { edges, rejects } = await load({
    hr: [
      member,
      { '2024-01-01.csv': csv('id,team,share', 'A,T,1', 'B,T,1'), '2024-02-01.csv': csv('id,team,share', 'A,U,2') },
    ],
    edits: [{ ...finding, correction: 'edit' }, { '2024-03-01.csv': csv('id,team,share', 'B,T,5') }],
    deletes: [{ ...finding, correction: 'delete' }, { '2024-04-01.csv': csv('id,team,share', 'A,T,', 'B,T,') }],
  });
  expect(edges('IN')).toEqual(['A>T 2024-01-01..2024-02-01 1', 'A>U 2024-02-01.. 2', 'B>T 2024-01-01..2024-04-01 5']);
  expect(rejects).toEqual(['2 no_match id']);
});

test('a spreadsheet’s error in a text says nothing, of a value or of an edge’s end', async () => {
  const { history, edges } = await load({
    hr: [
      { nodes: [person('job'), team()], relations: [link('IN')] },
      { '2024-01-01.csv': csv('id,job,team', 'A,Cook,T'), '2024-02-01.csv': csv('id,job,team', 'A,#REF!,#N/A') },
    ],
  });
  expect([history('A', 'job'), edges('IN')]).toEqual([['2024-01-01.. Cook'], ['A>T 2024-01-01..']]);
});

test('an edit gives a node its first `one` edge', async () => {
  const { edges } = await load({
    hr: [{ nodes: [person(), team()] }, { '2024-01-01.csv': csv('id,team', 'A,T') }],
    edits: [
      { type: 'correction', correction: 'edit', nodes: [person(), team()], relations: [link('IN')] },
      { '2024-03-01.csv': csv('id,team', 'A,T') },
    ],
  });
  expect(edges('IN')).toEqual(['A>T 2024-01-01..']);
});

test('deleting a row with a mistyped date also takes away the snapshot that it formed', async () => {
  const { history } = await load({
    hr: [
      { ...dated, fileType: 'temporal' },
      { '2024-02-01.csv': csv('id,at,job', 'A,2024-01-31,x', 'B,2042-01-31,x') },
    ],
    fixes: [
      { ...dated, type: 'correction', correction: 'delete' },
      { '2024-03-01.csv': csv('id,at,job', 'B,2042-01-31,') },
    ],
  });
  expect([history('A', 'job'), history('B', 'job')]).toEqual([['2024-01-31.. x'], []]);
});

test('a deleted subject leaves no node, edge, event or reject, and every row is accounted for', async () => {
  const { raw, report } = await load({
    hr: [
      {
        eventDate: column('at'),
        nodes: [person('pay'), boss()],
        relations: [link('REPORTS_TO', 'boss')],
        events: [happening('Award')],
      },
      { 'a.csv': csv('id,at,pay,boss', 'A,2024-01-01,1,Secret', 'Secret,2024-01-01,Secret,A', 'Secret,Secret,1,A') },
    ],
    erase: [
      { type: 'correction', correction: 'delete-subjects', subjects: { entity: column('kind'), key: column('id') } },
      { '2024-01-01.csv': csv('kind,id', 'Person,A'), '2024-02-01.csv': csv('kind,id', 'PERSON,Secret', 'Person,') },
    ],
  });
  expect(JSON.stringify(raw)).not.toContain('Secret');
  expect([report.nodes.Person, report.events.Award, report.rejectsByCode]).toEqual([1, 1, { missing_key: 1 }]);
  expect(report.files.map(({ loaded, overridden, rejected }) => [loaded, overridden, rejected])).toEqual([
    [3, 0, 0],
    [0, 1, 0],
    [1, 0, 1],
  ]);
});

test('a match on a property finds the latest value that merged records give', async () => {
  const named = {
    eventDate: column('at'),
    nodes: [{ id: 'team', entity: 'Team', properties: { code: column('code'), name: column('name') } }],
  };
  const { edges, rejects } = await load({
    teams: [named, { 'a.csv': csv('code,at,name', 'T,2020-01-01,Trade', 'T,2021-01-01,Sales') }],
    nicknames: [{ ...named, type: 'auxiliary' }, { 'a.csv': csv('code,at,name', 'T,2022-01-01,Deals') }],
    hr: [
      {
        nodes: [person(), team({ action: 'match', match: { property: 'name' }, properties: { name: column('team') } })],
        relations: [link('HELPS')],
      },
      { 'a.csv': csv('id,team', 'A,Sales', 'B,Trade', 'C,Deals') },
    ],
  });
  expect([edges('HELPS'), rejects]).toEqual([['A>T 2020-01-01..'], ['3 unmatched team', '4 unmatched team']]);
});

test('a new month makes as few tables however many came before, and another source’s stay as they are', async () => {
  const month = (index) => [
    `2024-0${index + 1}-28.csv`,
    csv('id,at,job,boss', ...['A', 'B', `N${index}`].map((id) => `${id},2024-0${index + 1}-28,x,A`)),
  ];
  const whole = await project({
    hr: [
      { ...dated, fileType: 'temporal', nodes: [person('job'), boss()], relations: [link('REPORTS_TO', 'boss')] },
      Object.fromEntries([0, 1, 2, 3, 4, 5].map(month)),
    ],
    teams: [{ nodes: [team()] }, { '2024-05-28.csv': csv('team', 'T') }],
  });
  const through = async (months) => {
    const before = readdirSync(engine.store.tablesFolder).length;
    const sources = whole.sources.map((source) => ({ ...source, files: source.files.slice(0, months) }));
    const { version } = await publish({ ...whole, sources }, { comparesFrom: 0 });
    return { made: readdirSync(engine.store.tablesFolder).length - before, teams: version.manifest.nodes[1].tableId };
  };
  await through(2);
  const third = await through(3);
  await through(5);
  expect([await through(6), (await through(6)).made]).toEqual([third, 0]);
});

test.each([
  [
    'cannot have the file type validity-range',
    { type: 'auxiliary', fileType: 'validity-range', validUntil: column('at') },
  ],
  ['which kind of correction', { type: 'correction' }],
  ['must have the type', { correction: 'delete' }],
  ['needs a column for the record period', { override: 'record-period' }],
  ['needs a column for the event date', { events: [happening('Award')] }],
  ['no tenant code is set', { tenantColumn: 'at' }],
  [
    'find their subject by its key',
    { action: column('at'), nodes: [{ ...person('job'), action: 'match', match: { property: 'job' } }] },
  ],
])('a load is refused that %s', async (message, settings) => {
  await expect(
    load({ hr: [{ nodes: [person()], ...settings }, { 'a.csv': csv('id,at,job', 'A,2024-01-01,x') }] }, PEOPLE),
  ).rejects.toThrow(message);
});

test('of two records with one id, the one with the newer timestamp stands, whichever came last', async () => {
  const files = {
    '2024-02-01.csv': csv('record,id,job,stamp', '7,A,Chef,2024-01-20'),
    '2024-03-01.csv': csv('record,id,job,stamp', '7,A,Cook,2024-01-10'),
  };
  const { current } = await load({
    hr: [{ recordIdColumn: 'record', timestampColumn: 'stamp', nodes: [person('job')] }, files],
  });
  expect(current('Person').A.job).toBe('Chef');
});
