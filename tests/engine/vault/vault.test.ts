import { createHash } from 'node:crypto';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '~/engine/model/apply-edits';
import { checkAmong, checkMapping } from '~/engine/model/check-mapping';
import { diffMappings } from '~/engine/model/diff-mapping';
import { readVaultSql } from '~/engine/query/vault';
import { dryRun } from '~/engine/run/dry-run';
import { deriveVault } from '~/engine/suggest/derive-vault';
import {
  boss,
  computing,
  csv,
  LEVELS,
  levels,
  link,
  mappingOf,
  PEOPLE,
  person,
  reading,
  team,
  typed,
} from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, load, project, publish } = await testEngine();
const md5 = (text) => createHash('md5').update(text).digest('hex');
const shown = (rows, ...fields) =>
  rows
    .filter(({ record_source }) => record_source !== 'SYSTEM')
    .map((row) => fields.map((field) => row[field]).join(' '))
    .sort();
const HUB = { hubs: [{ node: 'person' }] };
const withNames = (...columns) => ({ ...HUB, satellites: [{ name: 'hr', parent: 'person', columns }] });
const erasing = (...keys) => [
  {
    type: 'correction',
    correction: 'delete-subjects',
    subjects: { entity: { formula: '"Person"' }, key: { column: 'id' } },
  },
  { '2024-06-01.csv': csv('id', ...keys) },
];

test('it reads cells as trimmed text, after the tenant and the filter, and corrections do not reach it', async () => {
  const { vault } = await load(
    {
      hr: [
        {
          nodes: [person('pay')],
          tenantColumn: 'org',
          filter: 'numberColumn("pay") > 1',
          vault: withNames('pay', 'hk'),
        },
        { '2024-01-01.csv': csv('id,pay,org,hk', ' 2400102 , 007.50 ,us,own', 'B,1,us,', 'C,9,them,') },
      ],
      fix: [
        { type: 'correction', correction: 'edit', nodes: [person('pay')] },
        { '2024-02-01.csv': csv('id,pay', '2400102,8') },
      ],
    },
    PEOPLE,
    { 'project.json': { tenantCode: 'us' } },
  );
  expect(shown(vault('sat_person_hr'), 'hk', 'hashdiff', 'pay', 'hk_2')).toEqual([
    `1f3a375fb2b610de97f1ca606b4228e0 ${md5('"own"||"007.50"')} 007.50 own`,
  ]);
});

test('sources share a hub and a link, and the first to have a key is its record source', async () => {
  const vault = (roles?) => ({
    hubs: [{ node: 'person' }, { node: 'boss' }],
    links: [{ name: 'line', hubs: ['person', 'boss'], roles }],
  });
  const loaded = await load({
    hr: [{ nodes: [person(), boss()], vault: vault() }, { '2024-02-01.csv': csv('id,boss', 'A,B', 'C,B') }],
    old: [
      { nodes: [person(), boss()], graph: false, vault: vault(['Worker', 'chief']) },
      { '2024-01-01.csv': csv('id,boss', 'A,B') },
    ],
  });
  expect(shown(loaded.vault('hub_person'), 'id', 'record_source')).toEqual(['A old', 'B old', 'C hr']);
  expect(shown(loaded.vault('link_line'), 'record_source', 'worker_hk', 'chief_hk')).toEqual([
    `hr ${md5('"C"')} ${md5('"B"')}`,
    `old ${md5('"A"')} ${md5('"B"')}`,
  ]);
  expect(Object.keys(loaded.current('Person')).sort()).toEqual(['A', 'C']);
});

test('a key may be a formula over a lookup, and a lookup may be a reference table', async () => {
  const { vault } = await load({
    levels: [
      levels({ vault: { references: [{ name: 'Pay levels', columns: ['code', 'pay'] }] } }),
      { 'a.csv': LEVELS },
    ],
    hr: [
      {
        nodes: [{ ...person(), properties: { id: { formula: 'lookup("levels", column("level"), "title")' } } }],
        vault: HUB,
      },
      { 'a.csv': csv('level', 'L2') },
    ],
  });
  expect([shown(vault('hub_person'), 'id'), shown(vault('ref_pay_levels'), 'code', 'pay')]).toEqual([
    ['Chef'],
    ['L1 10', 'L2 20'],
  ]);
});

test('a mapping for the vault alone accounts for its rows', async () => {
  const { report, rejects } = await load({
    hr: [
      {
        nodes: [person()],
        graph: false,
        filter: 'column("name") != "Cy"',
        vault: { hubs: [{ node: 'person', load: 'full' }] },
      },
      { 'a.csv': csv('id,name', 'A,Al', ',Bo', 'C,Cy', 'D,Di,extra', 'E,Ed') },
    ],
  });
  expect(report).toMatchObject({
    nodes: { Person: 0 },
    vault: { hub_person: 2 },
    files: [{ rows: 5, filtered: 1, rejected: 1 }],
  });
  expect(rejects).toEqual(['3 missing_key id', '5 malformed_row']);
  expect(report.warnings.join()).toContain('1 unreadable row, so its batch makes no key go missing');
});

test('a deleted subject is known by its typed key, and in rows that find it by a property', async () => {
  const ontology = { entities: [{ name: 'Person', key: ['id'], properties: typed({ id: 'number', name: 'text' }) }] };
  const byName = {
    id: 'person',
    entity: 'Person',
    action: 'match',
    match: { property: 'name' },
    properties: reading('name'),
  };
  const { vault } = await load(
    {
      hr: [
        { nodes: [person('name')], vault: withNames('name') },
        { '2024-01-01.csv': csv('id,name', '007,Al', '8,Bo') },
      ],
      notes: [
        { nodes: [byName], graph: false, vault: { references: [{ name: 'notes', columns: ['name', 'note'] }] } },
        { '2024-01-01.csv': csv('name,note', 'Al,secret', 'Bo,kept') },
      ],
      erase: erasing('7'),
    },
    ontology,
  );
  expect([
    shown(vault('hub_person'), 'id'),
    shown(vault('sat_person_hr'), 'name'),
    shown(vault('ref_notes'), 'note'),
  ]).toEqual([['8'], ['Bo'], ['kept']]);
});

test('a dry run counts the same rows, and the SQL that is shown runs by itself', async () => {
  const read = await project({
    hr: [
      { nodes: [person('name')], vault: { ...withNames('name'), hubs: [{ node: 'person', load: 'full' }] } },
      { '2024-01-01.csv': csv('id,name', 'A,Al', 'B,Bo'), '2024-02-01.csv': csv('id,name', 'A,Alan') },
    ],
  });
  const { report, version } = await publish(read);
  expect(report.vault).toEqual({ hub_person: 2, sat_person_hr: 3, eff_person_hr: 3 });
  expect((await engine.read((session) => dryRun(session, read.mappings[0], { ...read, mappings: [] }))).vault).toEqual(
    report.vault,
  );
  const other = await (
    await DuckDBInstance.create(':memory:', { file_search_path: engine.store.options.root })
  ).connect();
  for (const [name, rows] of Object.entries(report.vault)) {
    const text = await engine.read((session) => readVaultSql(session, version.manifest, name));
    expect((await other.runAndReadAll(text)).getRows()).toHaveLength(rows + 2);
  }
});

const STAFF = {
  nodes: [person('name'), team(), boss()],
  relations: [link('IN', 'team', 'share'), link('REPORTS_TO', 'boss')],
  extra: ['desk'],
};
const staff = (vault, name = 'hr', more = {}) => mappingOf(name, { ...STAFF, source: 'hr', vault, ...more });
const HUBS = [{ node: 'person' }, { node: 'team' }, { node: 'boss' }];
const linking = (hubs, more?) => ({ hubs: HUBS, links: [{ name: 'in', hubs, ...more }] });
const FULL = { hubs: [{ node: 'person', load: 'full' }] };

test.each([
  [FULL, FULL, 'eff_person_hr has a full load in “other” already'],
  [{ hubs: [...FULL.hubs, { node: 'boss', load: 'full' }] }, undefined, 'has a full load in this mapping'],
  [withNames('name'), withNames('desk'), 'sat_person_hr is fed by “other” already'],
  [{ ...HUB, links: [{ name: 'in', hubs: ['person', 'team'] }] }, undefined, '“team”, which is no hub'],
  [linking(['person']), undefined, 'two or more hubs'],
  [
    linking(['person', 'team']),
    linking(['team', 'person']),
    'has the hubs Team, Person in “other”, but here the hubs Person, Team',
  ],
  [
    linking(['person', 'team'], { dependentChildren: ['desk'] }),
    linking(['person', 'team']),
    'here the hubs Person, Team, then desk',
  ],
  [
    linking(['person', 'team'], { roles: ['a', 'b'] }),
    linking(['boss', 'team'], { roles: ['c', 'b'] }),
    'has the roles c, b',
  ],
  [
    { ...HUB, satellites: [{ name: 's', parent: 'person', type: 'multi-active-delta', columns: ['name'] }] },
    undefined,
    'needs a sequence column',
  ],
  [{ ...HUB, satellites: [{ name: 's', parent: 'persn', columns: ['name'] }] }, undefined, 'Did you mean “person”?'],
  [
    { references: [{ name: 'r', columns: ['name'] }] },
    { references: [{ name: 'R', columns: ['desk'] }] },
    'ref_r has the columns desk',
  ],
])('%j beside %j is refused', (vault, theirs, message) => {
  const problems = [
    ...checkMapping(staff(vault), PEOPLE),
    ...checkAmong(staff(vault), PEOPLE, [staff(theirs, 'other')]),
  ];
  expect(problems.map((problem) => problem.message)).toEqual([expect.stringContaining(message)]);
});

test('a derived vault holds every column once, agrees with the others, and derives no further', () => {
  const mapping = staff(undefined, 'hr', { fileType: 'temporal' });
  const derived = applyEdits(mapping, [{ op: 'set_vault', vault: deriveVault(mapping, PEOPLE, []) }]);
  expect(diffMappings(mapping, derived)).toEqual([
    'Feed hub_person from the key of “person”; full load.',
    'Feed hub_team from the key of “team”; delta load; may be blank.',
    'Feed hub_person from the key of “boss”; delta load; may be blank.',
    'Feed link_in from “person” and “team”; full load.',
    'Feed link_reports_to from “person” and “boss”; full load.',
    'Feed sat_person_hr from name and desk; descriptive.',
    'Feed sat_in_hr from share; descriptive.',
  ]);
  expect(deriveVault(derived, PEOPLE, [])).toEqual(derived.vault);
  const twin = { ...mapping, name: 'twin' };
  expect(checkAmong({ ...twin, vault: deriveVault(twin, PEOPLE, [derived]) }, PEOPLE, [derived])).toEqual([]);
});

test('the vault follows a renamed column, and loses what hangs on a removed column or node', () => {
  const mapping = staff(deriveVault(staff(undefined), PEOPLE, []));
  const { vault } = applyEdits(mapping, [
    { op: 'rename_column', column: 'desk', name: 'seat' },
    { op: 'remove_column', column: 'share' },
    { op: 'remove_node', node: 'boss' },
  ]);
  expect([vault.hubs.length, vault.links.length, vault.satellites.map(({ columns }) => columns)]).toEqual([
    2,
    1,
    [['name', 'seat']],
  ]);
});

test('a row that refers to a deleted subject loses the cells that tell of it, in any table', async () => {
  const vault = {
    hubs: [{ node: 'team' }],
    satellites: [{ name: 'lead', parent: 'team', columns: ['id', 'name', 'room'] }],
    references: [{ name: 'leads', columns: ['name', 'room'] }],
  };
  const loaded = await load({
    teams: [
      { nodes: [team(), person('name')], vault },
      { '2024-01-01.csv': csv('team,id,name,room', 'X,A,Al,1', 'Y,B,Bo,2') },
    ],
    erase: erasing('A'),
  });
  expect([
    shown(loaded.vault('sat_team_lead'), 'id', 'name', 'room'),
    shown(loaded.vault('ref_leads'), 'name', 'room'),
  ]).toEqual([
    ['  1', 'B Bo 2'],
    [' 1', 'Bo 2'],
  ]);
});

test('deleted subjects of another entity raise no question about a key’s spelling', async () => {
  const ontology = { entities: [...PEOPLE.entities, { name: 'Day', key: ['on'], properties: typed({ on: 'date' }) }] };
  const days = {
    nodes: [{ id: 'day', entity: 'Day', properties: reading('on') }],
    graph: false,
    vault: { hubs: [{ node: 'day' }] },
  };
  const loaded = await load({ days: [days, { 'a.csv': csv('on', '01/02/2024') }], erase: erasing('A') }, ontology);
  expect(shown(loaded.vault('hub_day'), 'on')).toEqual(['01/02/2024']);
});

test('an empty file, or one that lacks a hub’s optional column, makes nothing go missing', async () => {
  const vault = {
    hubs: [{ node: 'person', load: 'full' }, { node: 'team' }],
    links: [{ name: 'in', hubs: ['person', 'team'], load: 'full' }],
  };
  const files = {
    '2024-01-01.csv': csv('id,team', 'A,X'),
    '2024-02-01.csv': csv('id,team'),
    '2024-03-01.csv': csv('id,other', 'A,x'),
  };
  const { report } = await load({
    hr: [{ columns: [{ name: 'id' }, { name: 'team', optional: true }], nodes: [person(), team()], vault }, files],
  });
  expect(report.vault).toMatchObject({ link_in: 1, eff_in_hr: 1, eff_person_hr: 1 });
});

test.each(['B,Bo,Jr', '#REF!,Bo'])(
  'a key in the row %s does not go missing, and one that has left goes with the next whole file',
  async (unreadable) => {
    const files = {
      '2024-01-01.csv': csv('id,name', 'A,Al', 'B,Bo', 'C,Cy'),
      '2024-02-01.csv': csv('id,name', 'A,Al', unreadable, 'D,Di'),
      '2024-03-01.csv': csv('id,name', 'A,Al', 'B,Bo'),
      '2024-04-01.csv': csv('id,name', 'A,Al,Sr', 'C,Cy', 'B,Bo'),
    };
    const { vault } = await load({
      hr: [{ nodes: [person()], vault: { hubs: [{ node: 'person', load: 'full' }] } }, files],
    });
    const keys = new Map(vault('hub_person').map(({ hk, id }) => [hk, id]));
    const rows = vault('eff_person_hr').map((row) => ({
      ...row,
      id: keys.get(row.hk),
      month: row.load_dts.slice(5, 7),
    }));
    expect(shown(rows, 'id', 'month', 'present')).toEqual([
      'A 01 true',
      'B 01 true',
      'C 01 true',
      'C 03 false',
      'C 04 true',
      'D 02 true',
      'D 03 false',
    ]);
  },
);

describe('a vault that is derived from a melted table', () => {
  const wide = (melt, more = {}) =>
    mappingOf('pay', {
      extra: ['name', 'jan'],
      melt,
      nodes: [computing({ pay: 'numberColumn(meltColumns())' })],
      ...more,
    });
  const ALL_BUT = { mode: 'exclude', columns: ['id', 'name'] };

  test.each([
    [ALL_BUT, ['A Al Feb 2', 'A Al Jan 1', 'A Al Mar 3']],
    [{ mode: 'include', columns: ['jan', 'feb'] }, ['A Al Feb 2', 'A Al Jan 1']],
  ])('keeps each melted cell with its header: %j', async (melt, rows) => {
    const mapping = wide(melt);
    const derived = { ...mapping, vault: deriveVault(mapping, PEOPLE, []) };
    expect(derived.vault.satellites).toMatchObject([{ columns: ['_melted_column', '_melted_cell', 'name'] }]);
    expect(deriveVault(derived, PEOPLE, [])).toEqual(derived.vault);
    const { vault } = await load({ pay: [derived, { 'a.csv': csv('id,name,Jan,Feb,Mar', 'A,Al,1,2,3') }] });
    const keys = vault('sat_person_pay').map((row) => ({ ...row, id: row.hk === md5('"A"') ? 'A' : '?' }));
    expect(shown(keys, 'id', 'name', '_melted_column', '_melted_cell')).toEqual(rows);
  });

  test('gives the cell to the link that maps it', () => {
    const mapping = wide(ALL_BUT, {
      nodes: [person('name'), team({ properties: { code: { formula: 'meltColumns()' } } })],
      relations: [{ ...link('HELPS'), properties: { share: { formula: 'numberColumn(meltColumns())' } } }],
    });
    expect(
      deriveVault(mapping, PEOPLE, []).satellites.map(
        ({ parent, type = 'descriptive', columns }) => `${parent} ${type} ${columns}`,
      ),
    ).toEqual([
      'person descriptive name',
      'team descriptive _melted_column',
      'helps multi-active-standard _melted_column,_melted_cell',
    ]);
  });

  test('needs the melt', () => {
    expect(checkMapping(staff(withNames('_melted_cell')), PEOPLE).map(({ message }) => message)).toEqual([
      'The mapping melts no columns, so the satellite hr cannot have “_melted_cell”.',
    ]);
  });
});

test('a spreadsheet’s error is no hub, and stays in a satellite as it was delivered', async () => {
  const { vault, rejects } = await load({
    hr: [
      { nodes: [person()], graph: false, vault: withNames('name') },
      { 'a.csv': csv('id,name', 'A,#REF!', '#N/A,Bo') },
    ],
  });
  expect([shown(vault('hub_person'), 'id'), shown(vault('sat_person_hr'), 'name'), rejects]).toEqual([
    ['A'],
    ['#REF!'],
    ['3 missing_key id'],
  ]);
});

test('deriving loses no link, no dated row and no cell that a key is cut from', () => {
  const ontology = {
    ...PEOPLE,
    relationships: [{ ...PEOPLE.relationships[1], name: 'IN_CHARGE' }, ...PEOPLE.relationships],
  };
  const cut = { ...person(), properties: { id: { formula: 'upper(column("who"))' } } };
  const { links, satellites } = deriveVault(
    mappingOf('s', {
      eventDate: { column: 'on' },
      nodes: [cut, team()],
      relations: [link('IN_CHARGE'), link('IN', 'team', 'share')],
    }),
    ontology,
    [],
  );
  expect(links.map(({ name }) => name)).toEqual(['in_charge', 'in']);
  expect(satellites.map(({ parent, type, columns }) => `${parent} ${type} ${columns}`)).toEqual([
    'person multi-active-standard who,on',
    'in multi-active-standard share,on',
  ]);
});

test('a key of several parts is hashed in order, and a partly blank one points at a ghost', async () => {
  const ontology = {
    entities: [
      PEOPLE.entities[0],
      { name: 'Desk', key: ['site', 'no'], properties: typed({ no: 'text', site: 'text' }) },
    ],
  };
  const vault = { hubs: [{ node: 'desk' }, { node: 'person' }], links: [{ name: 'at', hubs: ['desk', 'person'] }] };
  const nodes = [person(), { id: 'desk', entity: 'Desk', properties: reading('no', 'site') }];
  const loaded = await load({ hr: [{ nodes, vault }, { 'a.csv': csv('id,no,site', 'A,1,N', 'B,,N') }] }, ontology);
  expect(shown(loaded.vault('hub_desk'), 'hk', 'site', 'no')).toEqual([`${md5('"N"||"1"')} N 1`]);
  expect(shown(loaded.vault('link_at'), 'person_hk', 'desk_hk', 'hk')).toEqual(
    [
      `${md5('"A"')} ${md5('"N"||"1"')} ${md5('"N"||"1"||"A"')}`,
      `${md5('"B"')} ${'f'.repeat(32)} ${md5('"N"||^^||"B"')}`,
    ].sort(),
  );
});
