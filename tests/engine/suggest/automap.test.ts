import { expect, test } from 'vitest';
import { studyTable } from '~/engine/intake/profile';
import { checkMapping } from '~/engine/model/check-mapping';
import { checkOntology } from '~/engine/model/check-ontology';
import { emptyMapping } from '~/engine/model/mapping';
import { EMPTY_ONTOLOGY } from '~/engine/model/ontology';
import { automap } from '~/engine/suggest/automap';
import { findDrift } from '~/engine/suggest/drift';
import { mergeAutomap } from '~/engine/suggest/merge-automap';
import { suggest } from '~/engine/suggest/suggest';
import { csv, PEOPLE, reading } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, stage } = await testEngine();

async function draft(name, content, { ontology = EMPTY_ONTOLOGY, extend = true, listedEntities = [] } = {}) {
  const table = { name, ...(await studyTable(engine, await stage(content))) };
  const found = automap(await suggest(table, ontology, { isStrict: extend }), ontology, { extend, listedEntities });
  expect(checkOntology(found.ontology)).toEqual([]);
  expect(checkMapping(mergeAutomap(emptyMapping(name), found, table.profile.columns), found.ontology)).toEqual([]);
  return {
    ...found,
    shape: [
      ...found.nodes.map(({ entity, action = 'merge' }) => `${action} ${entity}`),
      ...found.relations.map(
        ({ relationship }) =>
          `${relationship} ${found.ontology.relationships.find((one) => one.name === relationship).cardinality}`,
      ),
    ],
  };
}

test('a flat file gives its subject, what it refers to, and typed properties', async () => {
  const { shape, ontology } = await draft(
    'export',
    csv(
      'Asset No,Bought,Price,Zip,Site Code,Site Name,Parent Asset No',
      '1,2024-01-05,9.5,12345,S1,North,',
      '2,2024-01-06,3,12346,S1,North,1',
    ),
  );
  expect(shape).toEqual(['merge Asset', 'merge Site', 'match Asset', 'HAS_SITE one', 'HAS_PARENT_ASSET one']);
  expect(
    ontology.entities.map(({ properties }) => properties.map(({ name, type }) => `${name} ${type}`).join()),
  ).toEqual(['asset_no text,bought date,price number,zip text', 'site_code text,name text']);
});

test('a table of pairs is a relationship, and a log of them is an entity', async () => {
  const header = 'studentId,courseId,grade';
  expect((await draft('enrolments', csv(header, '1,1,5', '1,2,4', '2,1,3'))).shape).toEqual([
    'merge Student',
    'merge Course',
    'HAS_COURSE many',
  ]);
  expect((await draft('exams', csv(header, '1,1,5', '1,1,4', '2,2,3', '2,2,1'))).shape).toEqual([
    'create Exam',
    'merge Student',
    'merge Course',
    'HAS_STUDENT one',
    'HAS_COURSE one',
  ]);
});

test('small numbers that happen to be keys are not taken for references to the same table', async () => {
  expect((await draft('products', csv('productID,colourID,stock', '1,2,1', '2,2,2', '3,1,3'))).shape).toEqual([
    'merge Product',
    'merge Colour',
    'HAS_COLOUR one',
  ]);
});

test('a reference matches an entity that another mapping lists, by name if it holds names', async () => {
  const options = { ontology: PEOPLE, extend: false, listedEntities: ['Team'] };
  const byCode = await draft(
    'people',
    csv('id,Full Name,Role,Annual Salary,Team Code', 'A,Al,Cook,10,T1', 'B,Bo,Chef,12,T1'),
    options,
  );
  expect(byCode.shape).toEqual(['merge Person', 'match Team', 'IN one']);
  expect(byCode.nodes[0].properties).toEqual(reading('id', { name: 'full_name', job: 'role', pay: 'annual_salary' }));
  const byName = await draft('people', csv('id,Team', 'A,Sales', 'B,Sales'), options);
  expect(byName.nodes[1].match).toEqual({ property: 'name', rule: 'ignore-case' });
});

test('it declines when unsure', async () => {
  const { unmapped } = await draft('people', csv('id,First Name,Last Name,Pay Grade', 'A,Al,Ng,high', 'B,Bo,Wu,low'), {
    ontology: PEOPLE,
    extend: false,
  });
  expect(unmapped.map(({ name }) => name)).toEqual(['first_name', 'last_name', 'pay_grade']);
});

test('drift pairs a dropped and a new column only when their names are alike', () => {
  const columns = (...names) => names.map((name) => ({ name, header: name }));
  expect(findDrift(columns('id', 'salary', 'fax'), columns('id', 'base_salary', 'shoe'))).toMatchObject({
    renamed: [{ from: { name: 'salary' }, to: { name: 'base_salary' } }],
    added: [{ name: 'shoe' }],
    dropped: [{ name: 'fax' }],
  });
});

test('one shared word is no rename', () => {
  const columns = (...names) => names.map((name) => ({ name, header: name }));
  expect(
    findDrift(columns('start_date', 'gross_pay', 'unit_price'), columns('end_date', 'net_pay', 'total_price')).renamed,
  ).toEqual([]);
});

test('people are keyed by their email, never by their name', async () => {
  const { ontology, shape } = await draft(
    'contacts',
    csv('Name,Email,Manager Email', 'Al Ng,al@example.com,', 'Bo Wu,bo@example.com,al@example.com'),
  );
  expect([ontology.entities[0].key, shape]).toEqual([['email'], ['merge Contact', 'match Contact', 'REPORTS_TO one']]);
  expect((await draft('contacts', csv('First Name,Last Name', 'Al,Ng', 'Bo,Wu'))).shape).toEqual(['create Contact']);
});

test('an id that repeats on rows that differ is no key, so no line of an order is lost', async () => {
  const header = 'Order No,Product ID,Qty';
  expect((await draft('orders', csv(header, '1,A,1', '1,B,2', '2,A,3', '3,A,4'))).shape).toEqual([
    'merge Order',
    'merge Product',
    'HAS_PRODUCT many',
  ]);
  expect((await draft('orders', csv(header, '1,A,1', '1,A,1', '2,A,3', '3,A,4'))).shape).toEqual([
    'merge Order',
    'merge Product',
    'HAS_PRODUCT one',
  ]);
});
