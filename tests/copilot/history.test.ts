import { expect, test } from 'vitest';
import { csv, happening, person } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();

const column = (name) => ({ column: name });

const HEADER = 'id,job,Month,Valid From,Valid To,Field,New Value,Op,Org,Loaded At';
const { ask, addMapping, addFile, draftOf } = await workspace();
const wide = await draftOf(
  await addMapping(
    'hr',
    { nodes: [person('job')] },
    csv(HEADER, 'A,Cook,2024-01-31,2024-01-01,,job,Chef,A,us,2024-02-01'),
  ),
);

test.each([
  ['Each file lists everyone', { fileType: 'temporal' }],
  [
    'Treat these as monthly snapshots and use Month as the event date',
    { fileType: 'temporal', eventDate: column('month') },
  ],
  ['make this an auxiliary mapping', { type: 'auxiliary' }],
  [
    'This is a change log',
    { fileType: 'transactional-log', log: { attribute: column('field'), value: column('new_value') } },
  ],
  [
    'Set the file type to validity range',
    { fileType: 'validity-range', eventDate: column('valid_from'), validUntil: column('valid_to') },
  ],
  ['Make it an edit correction', { type: 'correction', correction: 'edit' }],
  ['Make this a correction', { type: 'correction', correction: 'edit' }],
  ['Override by record period and id', { override: 'record-period-and-id', recordPeriod: column('month') }],
  ['Op is the action column', { action: column('op') }],
  ['Set the timestamp to Loaded At', { timestampColumn: 'loaded_at' }],
  ['Use Org as the tenant', { tenantColumn: 'org' }],
  ['Put it in the category Payroll', { category: 'Payroll' }],
  [
    'Add the Hire event on Valid From',
    { events: [{ event: 'Hire', subject: 'person' }], eventDate: column('valid_from') },
  ],
])('“%s” gives a card', async (text, settings) => {
  const { card, text: reply } = await ask(text, { draft: wide });
  expect(card?.mapping, reply).toMatchObject(settings);
});

test.each(['What is a restatement?', 'Do not make this auxiliary', 'What if I made these snapshots?'])(
  '“%s” gives none',
  async (text) => {
    expect((await ask(text, { draft: wide })).cards).toEqual([]);
  },
);

test.each([
  ['temporal', undefined, [csv('id', 'A', 'B', 'C', 'D'), csv('id', 'A', 'B', 'C', 'E')]],
  ['temporal', 'as_of', [csv('id,As of', 'A,2024-01-31', 'B,2024-01-31', 'A,2024-02-29', 'B,2024-02-29')]],
  ['validity-range', 'start', [csv('id,Start,End', 'A,2024-01-01,2024-01-31', 'A,2024-02-01,')]],
  ['transactional-log', 'date', [csv('id,Date,What,Value', 'A,2024-01-01,Job,Cook', 'A,2024-02-01,Pay,5')]],
  [undefined, 'date', [csv('id,Date', 'A,2024-01-01', 'A,2024-02-01', 'B,2024-03-01', 'C,2024-04-01')]],
])('the data shows %s, dated by %s', async (fileType, date, files) => {
  const name = `${fileType} ${date}`;
  for (const [index, content] of files.entries()) await addFile(name, `2024-0${index + 1}-01.csv`, content);
  const { card } = await ask('Which file type fits?', {
    draft: await draftOf(await addMapping(name, { nodes: [person()] })),
  });
  expect([card.mapping.fileType, card.mapping.eventDate?.column]).toEqual([fileType, date]);
});

test('one file with a hire date shows nothing, so the copilot asks', async () => {
  const id = await addMapping(
    'hires',
    { nodes: [person()] },
    csv('id,Hire Date,End Date', 'X,2020-01-01,', 'Y,2021-01-01,2022-01-01'),
  );
  const { cards, text } = await ask('Recommend a file type', { draft: await draftOf(id) });
  expect([cards, text]).toEqual([[], expect.stringContaining('Does each file list everyone?')]);
});

test('a correction’s dry run finds the other mappings’ records', async () => {
  const admin = await workspace();
  await admin.addMapping(
    'hr',
    { eventDate: column('at'), nodes: [person('job')] },
    csv('id,at,job', 'A,2023-01-01,Cook'),
  );
  await admin.addFile(
    'fixes',
    '2024-02-01.csv',
    csv('id,at,job', 'A,2023-01-01,Chef', 'A,2023-05-05,Chef', 'Z,2023-01-01,Chef'),
  );
  const draft = await admin.draftOf(
    await admin.addMapping('fixes', { eventDate: column('at'), nodes: [person('job')] }),
  );
  const { card } = await admin.ask('Make it an edit correction', { draft });
  expect(card.evidence.problems.map(({ code, examples }) => `${code} ${examples}`).sort()).toEqual([
    'no_match A',
    'unmatched Z',
  ]);
});

test.each([
  ['Map this file as a correction', 'edit'],
  ['This file corrects the jobs. Load it as a correction', 'edit'],
  ['This file is a correction', 'edit'],
  ['Import fixes.csv as a delete correction', 'delete'],
])('“%s” starts a correction, and leaves the open mapping alone', async (text, correction) => {
  const admin = await workspace();
  const draft = await admin.draftOf(await admin.addMapping('hr', { nodes: [person('job')] }, csv('id,job', 'A,Cook')));
  const { cards, card } = await admin.ask(text, { draft, file: ['fixes.csv', csv('id,job', 'A,Chef')] });
  expect(cards).toHaveLength(1);
  expect(card.saved).toBeUndefined();
  expect(card.mapping).toMatchObject({ name: 'fixes', source: 'fixes', type: 'correction', correction });
  expect(card.evidence.problems).toEqual([]);
});

test('a repair never turns a delete of events into a delete of people', async () => {
  const admin = await workspace();
  const parts = {
    type: 'correction',
    correction: 'delete',
    eventDate: column('at'),
    nodes: [person()],
    events: [happening('Award')],
  };
  await admin.addMapping('fixes', parts, csv('id,at', 'A,2023-01-01'));
  await admin.editOntology({ op: 'remove', owner: 'Award' });
  expect((await admin.ask('Fix the fixes mapping')).cards).toEqual([]);
});

test.each([
  ['How do I correct a wrong value?', true],
  ['How can I fix a typo in a record?', true],
  ['What is the way to make a correction?', true],
  ['How do I fix values that could not be read?', false],
  ['How do I change the data type?', false],
])('“%s” makes no card; whether it points at corrections is %s', async (question, points) => {
  const { cards, text } = await ask(question, { draft: wide });
  expect([cards, text.startsWith('With a correction')]).toEqual([[], points]);
});
