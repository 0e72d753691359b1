// The rules of cards, through the built-in assistant on a real workspace.
import { describe, expect, test } from 'vitest';
import { PAGE_PACKS } from '~/copilot/page-packs';
import { applyEdits } from '~/engine/model/apply-edits';
import { emptyMapping } from '~/engine/model/mapping';
import { applyOntologyEdits } from '~/engine/model/ontology-edit';
import { confirmAction, getActionCard, setCardState } from '~/services/copilot/cards';
import {
  currentConversation,
  deleteConversation,
  listConversations,
  switchConversation,
} from '~/services/copilot/conversations';
import { getMapping } from '~/services/mappings/browse-mappings';
import { saveMapping } from '~/services/mappings/save-mapping';
import { getSource } from '~/services/sources/browse-sources';
import { csv, link, mappingOf, person, reading, team } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();
const HR = csv('id,job,title,team,pay', 'A,Cook,Chef,T,1', 'B,Clerk,Lead,T,lots');
const RENAME_JOB = { op: 'rename', owner: 'Person', property: 'job', name: 'role' };
const REMOVE_JOB = { op: 'remove', owner: 'Person', property: 'job' };

async function withHr(parts = { nodes: [person('job')] }) {
  const admin = await workspace();
  const id = await admin.addMapping('hr', { extra: ['title', 'team', 'pay'], ...parts }, HR);
  const saveCard = async ({ card, cardId }) => {
    await setCardState(admin.scope, cardId, 'applied');
    return saveMapping(admin.scope, {
      mapping: card.mapping,
      saved: card.saved,
      attachment: card.attachment,
      cardIds: [cardId],
    });
  };
  const resave = async () => saveMapping(admin.scope, { ...(await admin.draftOf(id)), cardIds: [] });
  const lastCard = async () => (await admin.lastMessage()).cards[0];
  return { ...admin, id, saveCard, resave, lastCard };
}

describe('edit cards', () => {
  test('a card has before and after and a dry run, and saves nothing', async () => {
    const { ask, id, draftOf } = await withHr();
    const before = await draftOf(id);
    const { card } = await ask('In the hr mapping, map title to job and pay to Person.pay');
    expect(card.changes).toEqual(['Map “title” to Person.job (was “job”).', 'Map “pay” to Person.pay.']);
    expect(card.evidence).toMatchObject({
      nodes: { Person: 2 },
      problems: [{ code: 'bad_value', examples: ['lots'] }],
    });
    expect(await draftOf(id)).toEqual(before);
  });

  test('in an editor it starts from the unsaved edits', async () => {
    const { ask, id, draftOf } = await withHr();
    const draft = await draftOf(id);
    draft.mapping = applyEdits(draft.mapping, [{ op: 'unmap_property', node: 'person', property: 'job' }]);
    expect((await ask('Map title to Person.name', { draft })).card.mapping.nodes[0].properties).toEqual(
      reading('id', { name: 'title' }),
    );
  });

  test('a problem that it causes blocks it; one that was there rides along', async () => {
    const { ask } = await withHr({ nodes: [person('job', { shoe: 'title' })] });
    expect(await ask('Unmap id in the hr mapping')).toMatchObject({
      cards: [],
      text: expect.stringContaining('needs a column for “id”'),
    });
    const { card } = await ask('Unmap job in the hr mapping');
    expect([card.notes, card.evidence.nodes]).toEqual([
      ['Already a problem: Person has no property “shoe”.'],
      { Person: 2 },
    ]);
  });

  test('what Save would refuse blocks it', async () => {
    const { ask, addMapping } = await withHr();
    await addMapping('other', { nodes: [person()] });
    expect(await ask('Rename the hr mapping to other')).toMatchObject({
      cards: [],
      text: 'Another mapping is named “other”.',
    });
  });

  test('a column that only older files lack becomes optional, and the card says so', async () => {
    const { ask, addFile } = await withHr();
    await addFile('hr', '2024-02-01.csv', csv('id,job,title,team,pay,Birthday', 'A,Cook,Chef,T,1,2000-01-01'));
    const { card } = await ask('In the hr mapping, map Birthday to Person.born');
    expect([card.mapping.columns.at(-1).optional, card.notes]).toEqual([
      true,
      [expect.stringContaining('becomes optional')],
    ]);
  });

  test.each([
    ['mapping', (scene) => scene.resave(), /The mapping “hr” was saved/],
    ['ontology', (scene) => scene.editOntology({ op: 'add_entity', name: 'Site' }), /The ontology was saved/],
  ])('it is refused, for good, once the %s has been saved again', async (_, save, message) => {
    const scene = await withHr();
    const { cardId } = await scene.ask('Unmap job in the hr mapping');
    await save(scene);
    await expect(setCardState(scene.scope, cardId, 'applied')).rejects.toThrow(message);
    expect((await scene.scope.db.card.findUnique({ where: { id: cardId } })).state).toBe('outdated');
  });

  test('its state is stored: applied, undone, and done once saved', async () => {
    const { ask, scope, saveCard, lastCard } = await withHr();
    const reply = await ask('Unmap job in the hr mapping');
    for (const state of ['applied', 'undone']) {
      await setCardState(scope, reply.cardId, state);
      expect((await lastCard()).state).toBe(state);
    }
    await saveCard(reply);
    expect((await lastCard()).state).toBe('done');
  });

  test('an ambiguous date is left for the person, with no cell in the note', async () => {
    const { card } = await (await workspace()).ask('Map this file', {
      file: ['people.csv', csv('id,born', 'A,03/04/2001')],
    });
    expect([card.evidence, card.notes]).toEqual([
      undefined,
      [
        expect.stringContaining('list everyone'),
        expect.stringMatching(/^\D+whether the day or the month comes first\D+$/),
      ],
    ]);
  });
});

describe('attachments', () => {
  const file = ['Staff List.csv', csv('ID,Hire Date,Zip,???,hire-date', '1,2024-01-05,007,a,b')];

  test('add the columns: names, types, samples and skips; Save then stores source, batch and mapping', async () => {
    const { ask, saveCard, scope } = await withHr();
    const reply = await ask('Add the columns', { file, draft: { mapping: emptyMapping() } });
    expect(reply.card.mapping).toMatchObject({
      name: 'Staff List',
      columns: [
        { name: 'id' },
        { name: 'hire_date', displayName: 'Hire Date', type: 'date', samples: ['2024-01-05'] },
        { type: 'text' },
      ],
    });
    expect(reply.card.skipped.map(({ header }) => header)).toEqual(['???', 'hire-date']);
    const { sourceId } = await scope.db.mapping.findUnique({ where: { id: (await saveCard(reply)).id } });
    expect((await getSource(scope, sourceId)).files.map(({ name }) => name)).toEqual(['Staff List.csv']);
  });

  test('a hundred columns a card, and the next card takes the rest', async () => {
    const { ask } = await workspace();
    const wide = ['wide.csv', csv(Array.from({ length: 102 }, (_, index) => `Field ${index}`).join())];
    const { card } = await ask('Add the columns', { file: wide });
    expect([card.mapping.columns.length, card.remaining]).toEqual([100, ['Field 100', 'Field 101']]);
    expect(
      (await ask('Add the columns', { draft: { mapping: card.mapping, attachment: card.attachment } })).card.mapping
        .columns,
    ).toHaveLength(102);
  });

  test('a sample of an API keeps its names and never becomes a batch', async () => {
    const { card } = await (await workspace()).ask('The source is an API. Add the columns.', { file });
    expect([card.mapping.columns.map(({ name }) => name), card.attachment]).toEqual([
      ['ID', 'Hire Date', 'Zip', 'hire-date'],
      undefined,
    ]);
  });

  test('a file with an existing source’s headers is offered to that source', async () => {
    const { card } = await (await withHr()).ask('Add the columns', {
      file: ['march.csv', csv('id,job,title,team,pay', 'C,Cook,Chef,T,1')],
    });
    expect(card.fittingSource.name).toBe('hr');
  });

  test('a file about something else gets its own mapping, whichever editor is open', async () => {
    const { ask, draftOf, id } = await withHr();
    const { card } = await ask('Map this file', {
      draft: await draftOf(id),
      file: ['teams.csv', csv('Team Code,Team Name', 'T,Kitchen')],
    });
    expect([card.saved, card.mapping.nodes.map(({ entity }) => entity)]).toEqual([undefined, ['Team']]);
  });
});

describe('after an ontology Save', () => {
  test('the kept change follows by itself, under the names that were saved', async () => {
    const { ask, scope, setOntology, lastCard, saveCard, statusOf, id } = await withHr();
    const { card, cardId } = await ask('In the hr mapping, map title to Person.badge');
    expect(card.kind).toBe('ontology');
    await setCardState(scope, cardId, 'applied');
    await setOntology(
      applyOntologyEdits(card.ontology, [
        { op: 'rename', owner: 'Person', property: 'badge', name: 'pin' },
        RENAME_JOB,
      ]),
      [cardId],
    );
    const kept = await lastCard();
    expect(kept.card.changes).toEqual(['Map “title” to Person.pin.']);
    await saveCard({ card: kept.card, cardId: kept.id });
    expect(await statusOf(id)).toBe('valid');
  });

  test('the kept change is dropped if someone has edited the mapping since', async () => {
    const { ask, scope, setOntology, lastMessage, saveCard } = await withHr();
    const { card, cardId } = await ask('In the hr mapping, map title to Person.badge');
    await saveCard(await ask('Unmap job in the hr mapping'));
    await setCardState(scope, cardId, 'applied');
    await setOntology(card.ontology, [cardId]);
    expect(await lastMessage()).toMatchObject({ cards: [], text: expect.stringContaining('has changed since') });
  });

  test('each broken mapping that can be mended gets a repair card, and the others are named', async () => {
    const { addMapping, editOntology, lastMessage, saveCard, statusOf, id } = await withHr({
      nodes: [person('job'), team()],
      relations: [link('IN')],
    });
    await addMapping('teams', { nodes: [team()] });
    await editOntology(
      REMOVE_JOB,
      { op: 'add_property', owner: 'Person', property: 'job_title', type: 'text' },
      { op: 'remove', owner: 'Team' },
    );
    const { text, cards } = await lastMessage();
    expect(text).toContain('I cannot mend “teams”');
    expect(cards.map(({ card }) => [card.mapping.nodes, card.mapping.relations])).toEqual([
      [[person({ job_title: 'job' })], []],
    ]);
    await saveCard({ card: cards[0].card, cardId: cards[0].id });
    expect(await statusOf(id)).toBe('valid');
  });

  test('an ontology card says what it would do to mappings', async () => {
    const { card } = await (await withHr()).ask('Remove Person.job from the ontology');
    expect([card.changes, card.notes]).toEqual([['Remove Person.job.'], ['Saving this makes “hr” invalid.']]);
  });
});

test('source drift: the source says so, and the repair keeps older files loading', async () => {
  const { addFile, ask, saveCard, scope, load } = await withHr({ nodes: [person('job', { name: 'title' })] });
  const sourceId = await addFile('hr', '2024-02-01.csv', csv('id,Job Role,team,pay,Shoe', 'A,Baker,T,1,40'));
  expect((await getSource(scope, sourceId)).drift).toMatchObject({
    behind: ['hr'],
    changes: ['“job” seems to be renamed to “job_role”.', 'New: “shoe”.', 'Dropped: “title”.'],
  });
  expect((await load()).failure.message).toContain('has no column “job”');
  await saveCard(await ask('Fix the mappings', { state: { page: 'source', subject: sourceId } }));
  expect((await getSource(scope, sourceId)).drift).toBeUndefined();
  expect((await load()).report.files.map(({ loaded }) => loaded)).toEqual([2, 1]);
});

describe('action cards', () => {
  test('each is offered only when it would do something, and the reply says why not', async () => {
    const { ask, editOntology } = await withHr();
    const offers = async () => {
      const replies = [await ask('Re-validate hr'), await ask('Mark hr reviewed')];
      return replies.map(({ card, text }) => card?.action ?? text);
    };
    expect(await offers()).toEqual([
      expect.stringContaining('valid already'),
      expect.stringContaining('nothing to review'),
    ]);
    await editOntology(RENAME_JOB);
    expect(await offers()).toEqual([expect.stringContaining('would change nothing'), 'review']);
    await editOntology({ ...REMOVE_JOB, property: 'role' });
    expect(await offers()).toEqual([
      expect.stringContaining('no property “role”'),
      expect.stringContaining('is invalid'),
    ]);
    await editOntology({ op: 'add_property', owner: 'Person', property: 'role', type: 'text' });
    expect((await offers())[0]).toBe('revalidate');
  });

  test('Delete counts what goes; opening its confirmation does nothing; twenty clicks act once', async () => {
    const { ask, load, scope, id } = await withHr({ nodes: [person('pay')] });
    await load();
    const { cardId } = await ask('Delete the hr mapping');
    await load();
    await setCardState(scope, cardId, 'applied');
    expect((await getActionCard(scope, cardId)).deletion).toEqual({
      columns: 4,
      nodes: 1,
      relations: 0,
      loads: 1,
      rejects: 1,
      source: 'hr',
      schedules: [],
      hasFilter: false,
      usedBy: [],
    });
    await getMapping(scope, id);
    const clicks = await Promise.allSettled(Array.from({ length: 20 }, () => confirmAction(scope, cardId)));
    expect(clicks.flatMap(({ value }) => value ?? [])).toEqual(['“hr” is deleted.']);
    expect(await scope.db.auditEntry.findMany({ where: { cards: { contains: cardId } } })).toMatchObject([
      { action: 'mapping.delete' },
    ]);
  });

  test.each([
    ['Delete the hr mapping', 'the mapping was saved', (scene) => scene.resave(), /“hr” was saved/],
    ['Delete the hr mapping', 'its status changed', (scene) => scene.act('review', scene.id), /became valid/],
    [
      'Mark hr reviewed',
      'the ontology was saved',
      (scene) => scene.editOntology({ op: 'add_entity', name: 'Site' }),
      /ontology was saved/,
    ],
  ])('“%s” is refused once %s', async (request, _, change, message) => {
    const scene = await withHr();
    await scene.editOntology(RENAME_JOB);
    const { cardId } = await scene.ask(request);
    await change(scene);
    await expect(confirmAction(scene.scope, cardId)).rejects.toThrow(message);
  });

  test('a Delete card outlives an ontology Save that leaves the mapping alone', async () => {
    const { ask, editOntology, scope } = await withHr();
    const { cardId } = await ask('Delete the hr mapping');
    await editOntology({ op: 'add_entity', name: 'Site' });
    expect(await confirmAction(scope, cardId)).toBe('“hr” is deleted.');
  });

  test('a dismissed card, or someone else’s, cannot be confirmed', async () => {
    const { ask, scope, colleague } = await withHr();
    const { cardId } = await ask('Delete the hr mapping');
    await expect(confirmAction((await colleague()).scope, cardId)).rejects.toMatchObject({ kind: 'missing' });
    await setCardState(scope, cardId, 'dismissed');
    await expect(confirmAction(scope, cardId)).rejects.toThrow('dismissed');
  });
});

describe('grants', () => {
  test.each([
    [{ sources: 'none' }, 'Explain the hr mapping', /read access to data sources/],
    [{ sources: 'read' }, 'Delete the hr mapping', /write access to data sources/],
    [{ ontology: 'read' }, 'Rename Person.job to role', /write access to ontology/],
    [{ ontology: 'read' }, 'In the hr mapping, map title to Person.badge', /write access to ontology/],
  ])('with %j, “%s” gets no card', async (grants, request, message) => {
    expect(await (await (await withHr()).colleague(grants)).ask(request)).toMatchObject({
      cards: [],
      text: expect.stringMatching(message),
    });
  });

  test('the copilot needs ontology read', async () => {
    await expect((await (await workspace()).colleague({ ontology: 'none' })).ask('Hello')).rejects.toMatchObject({
      kind: 'forbidden',
    });
  });

  test('they are checked again on confirm', async () => {
    const member = await (await withHr()).colleague();
    const { cardId } = await member.ask('Delete the hr mapping');
    member.scope.actor.grants.sources = 'read';
    await expect(confirmAction(member.scope, cardId)).rejects.toMatchObject({ kind: 'forbidden' });
  });

  test('without data read, a card shows no cell', async () => {
    const member = await (await withHr({ nodes: [person()], extra: [] })).colleague({ data: 'none' });
    const { card } = await member.ask('In the hr mapping, map pay to Person.pay');
    expect(card.changes).toContain('Map “pay” to Person.pay.');
    expect(JSON.stringify(card)).not.toContain('lots');
  });
});

test('every page’s starter prompts are understood there', async () => {
  const { ask } = await withHr();
  for (const [page, { starters }] of Object.entries(PAGE_PACKS)) {
    const state = { page, draft: page === 'editor' ? { mapping: mappingOf('new', { nodes: [person()] }) } : undefined };
    for (const starter of starters)
      expect((await ask(starter, { state })).text, `${page}: ${starter}`).not.toContain('did not understand');
  }
});

test('conversations are stored for their owner: new, list, switch and delete', async () => {
  const { ask, scope, colleague } = await workspace();
  await ask('First');
  await switchConversation(scope);
  await ask('Second');
  const [second, first] = await listConversations(scope);
  expect([second.title, first.title]).toEqual(['Second', 'First']);
  const other = (await colleague()).scope;
  await expect(switchConversation(other, first.id)).rejects.toMatchObject({ kind: 'missing' });
  await expect(deleteConversation(other, first.id)).rejects.toThrow('does not exist');
  await deleteConversation(scope, second.id);
  expect((await currentConversation(scope)).messages[0].text).toBe('First');
});

test('a rename is still found when two files have the new header, and can be asked for', async () => {
  const { addFile, ask } = await withHr();
  for (const day of ['02', '03'])
    await addFile('hr', `2024-${day}-01.csv`, csv('id,Role,title,team,pay', `A,Baker ${day},Chef,T,1`));
  for (const request of ['Fix the hr mapping', 'In the hr mapping, rename the column job to Role']) {
    expect((await ask(request)).card.changes).toEqual(['Rename the column “job” to “role”; older files keep loading.']);
  }
});

test.each([
  ['remove the job property from this mapping', ['Unmap Person.job (was “job”).']],
  ['remove IN from this mapping', ['Remove the link from “person” to “team” with IN.']],
  ['Remove the link between person and team', ['Remove the link from “person” to “team” with IN.']],
  ['unlink person from team', ['Remove the link from “person” to “team” with IN.']],
  ['remove the team node', ['Remove the node “team” (Team).', 'Remove the link from “person” to “team” with IN.']],
  ['Make REPORTS_TO many', ['Change the cardinality of REPORTS_TO from one to many.']],
  ['Make name the key of Team', ['Change the key of Team from code to name.']],
  ['Delete person 1001 from hr', undefined],
  ['Delete the closed hr cases', undefined],
])('“%s” is about a part, not the whole mapping', async (request, changes) => {
  const { ask, draftOf, id } = await withHr({ nodes: [person('job'), team()], relations: [link('IN')] });
  expect((await ask(request, { draft: await draftOf(id) })).card?.changes).toEqual(changes);
});

test('on a source’s page, “map this file” extends the mapping that it has', async () => {
  const { ask, scope, id } = await withHr();
  const { sourceId } = await scope.db.mapping.findUnique({ where: { id } });
  const { card } = await ask('Map this file', { state: { page: 'source', subject: sourceId } });
  expect((card.next ?? card).saved.id).toBe(id);
});
