import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { studyTable } from '~/engine/intake/profile';
import { checkMapping } from '~/engine/model/check-mapping';
import { emptyMapping } from '~/engine/model/mapping';
import { ontologySchema } from '~/engine/model/ontology';
import { automap } from '~/engine/suggest/automap';
import { targetName } from '~/engine/suggest/match/candidate';
import { matchValues } from '~/engine/suggest/match/enum-values';
import { Matcher } from '~/engine/suggest/match/matcher';
import { mergeAutomap } from '~/engine/suggest/merge-automap';
import { suggest } from '~/engine/suggest/suggest';
import { csv } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, stage } = await testEngine();

/** Each property is `name`, `name:type` or a whole property. */
const entity = (name, properties, key?) => ({
  name,
  key,
  properties: properties.map((one) =>
    typeof one === 'string' ? { name: one.split(':')[0], type: one.split(':')[1] ?? 'text' } : one,
  ),
});

async function match(entities, lines, { name = 'export', relationships = [], ...options } = {}) {
  const ontology = ontologySchema.parse({ entities, relationships });
  const table = { name, ...(await studyTable(engine, await stage(csv(...lines)))) };
  const suggested = await suggest(table, ontology, options);
  const found = automap(suggested, ontology, { extend: false, listedEntities: [] });
  const mapping = mergeAutomap(emptyMapping(name), found, table.profile.columns);
  expect(checkMapping(mapping, ontology).filter(({ severity }) => severity === 'error')).toEqual([]);
  const { suggestions, outline } = suggested;
  return {
    mapping,
    suggestions,
    subject: outline.subject.entity?.name,
    targets: suggestions.map(({ target }) => target && targetName(target)),
    properties: suggestions.map(({ target }) => target?.property),
  };
}

describe('a header finds its property', () => {
  const meter = entity('Meter', [
    'serial_number',
    'installation_date:date',
    'maximum_pressure:number',
    'minimum_pressure:number',
    'unit_price:number',
    'average_daily_flow:number',
    'manufacturer',
    'temperature:number',
    { name: 'dn', type: 'number', description: 'Nominal diameter of the pipe' },
  ]);
  test.each([
    ['Serial #', 'A1', 'serial_number'],
    ['MeterSerialNo', 'A1', 'serial_number'],
    ['date_installed', '2024-01-05', 'installation_date'],
    ['Max Pressure (bar)', '4', 'maximum_pressure'],
    ['UNITPRICE', '4.5', 'unit_price'],
    ['ADF', '4.5', 'average_daily_flow'],
    ['Maker', 'Acme', 'manufacturer'],
    ['Manufactrer', 'Acme', 'manufacturer'],
    ['temp', '21', 'temperature'],
    ['site/readings/temperature', '21', 'temperature'],
    ['Pipe diameter', '25', 'dn'],
    ['Removal Date', '2024-01-05', undefined],
    ['Avg Pressure', '4', undefined],
    ['Price Band', 'high', undefined],
    ['Colour', 'red', undefined],
  ])('%s', async (header, cell, property) => {
    expect((await match([meter], [header, cell, cell])).properties).toEqual([property]);
  });
});

test('a property of the header’s very name is proposed, before its look-alikes and whatever the cells are', async () => {
  const names = ['notes', 'note', 'field_1', 'price'];
  const entities = [entity('Item', ['note', 'notes', 'field_1', 'price:number'])];
  expect((await match(entities, ['Notes,NOTE,Field 1,Price', 'a,b,c,ask', 'd,e,f,ask'])).properties).toEqual(names);
});

test.each([
  ['Weight (lb)', 'weight_kg'],
  ['Height (in)', 'height_cm'],
  ['Price EUR', 'price_usd'],
  ['Monthly Salary', 'annual_salary'],
  ['Manager Phone', 'phone'],
  ['Estimated Delivery', 'delivery'],
  ['Job Title', 'previous_job_title'],
  ['Rehire Date', 'hire_date'],
  ['Non-smoker', 'smoker'],
  ['Inactive', 'active'],
])('%s is not %s', async (header, property) => {
  const { properties } = await match(
    [entity('Person', ['id', property], ['id'])],
    [`Person ID,${header}`, 'A,12', 'B,14'],
  );
  expect(properties).toEqual(['id', undefined]);
});

test('one word finds a name of two', async () => {
  const entities = [entity('Person', ['last_name', 'first_name', 'postal_code', 'former_job'])];
  const { properties } = await match(entities, ['Forename,Surname,ZIP,Previous Job', 'Ann,Lee,1000,Cook']);
  expect(properties).toEqual(['first_name', 'last_name', 'postal_code', 'former_job']);
});

test('a first column of codes is the key, and an email address never stands in for one', async () => {
  const patient = [entity('Patient', ['patient_id', 'gender'], ['patient_id'])];
  const targetsOf = async (...lines) => (await match(patient, lines, { name: 'patients' })).properties;
  expect(await targetsOf('MRN,Sex,Email', 'M100,F,a@example.com', 'M101,M,b@example.com')).toEqual([
    'patient_id',
    'gender',
    undefined,
  ]);
  expect(await targetsOf('Sex,Email', 'F,a@example.com', 'M,b@example.com')).toEqual(['gender', undefined]);
});

test('an id, a name and one more column do not make vans employees', async () => {
  const employee = entity('Employee', ['employee_id', 'name', 'active:boolean', 'salary:number'], ['employee_id']);
  const { subject, targets } = await match(
    [employee],
    ['ID,Name,Bought,Active,Mileage', 'V1,Van,2024-01-01,Y,7', 'V2,Truck,2024-01-02,N,9'],
  );
  expect([subject, ...targets].filter(Boolean)).toEqual([]);
});

test('a reference takes the relationship that its role names, from the subject or from another reference', async () => {
  const keyed = (name) => entity(name, ['id'], ['id']);
  const relationships = [
    'Shipment FROM_PORT Port',
    'Shipment TO_PORT Port',
    'Shipment SHIPPED_BY Company',
    'Shipment CONSIGNED_TO Company',
    'Shipment ON Vessel',
    'Vessel FLIES Flag',
  ]
    .map((words) => words.split(' '))
    .map(([from, name, to]) => ({ name, from, to, cardinality: 'one' }));
  const { mapping } = await match(
    ['Shipment', 'Port', 'Company', 'Vessel', 'Flag'].map(keyed),
    [
      'Shipment ID,Destination Port,Origin Port,Consignee ID,Shipper ID,Flag ID,Vessel ID',
      'S1,P1,P2,C1,C2,F1,V1',
      'S2,P1,P2,C1,C2,F1,V1',
    ],
    { relationships },
  );
  expect(mapping.relations.map(({ from, relationship, to }) => `${from} ${relationship} ${to}`).sort()).toEqual([
    'shipment CONSIGNED_TO consignee',
    'shipment FROM_PORT origin_port',
    'shipment ON vessel',
    'shipment SHIPPED_BY shipper',
    'shipment TO_PORT destination_port',
    'vessel FLIES flag',
  ]);
});

test('cells speak where headers do not', async () => {
  const status = { name: 'status', type: 'enum', values: ['Prospect', 'Signed', 'Lapsed'] };
  const { properties, suggestions } = await match(
    [entity('Partner', ['name', 'email', 'website', 'country', status, 'region'])],
    [
      'Field 1,Field 2,Field 3,Field 4,Field 5',
      'Alder Works,a@example.com,https://example.com/a,Kenya,signed',
      'Birch Mill,b@example.com,https://example.com/b,Peru,Lapsed',
      'Cedar Yard,c@example.com,https://example.com/c,Kenya,prospect',
    ],
  );
  expect(properties).toEqual(['name', 'email', 'website', 'country', 'status']);
  expect(suggestions[1].target.reason).toBe('The cells are email addresses.');
});

test('the other columns say which entity a shared name belongs to, unless the person has', async () => {
  const entities = [
    entity('Ship', ['name', 'tonnage:number', 'flag']),
    entity('Port', ['name', 'depth:number', 'berths:number']),
  ];
  const lines = ['Name,Berths,Depth (m)', 'North Quay,4,12', 'South Quay,2,9'];
  expect((await match(entities, lines)).targets).toEqual(['Port.name', 'Port.berths', 'Port.depth']);
  expect((await match(entities, lines, { entity: 'Ship' })).targets[0]).toBe('Ship.name');
  await expect(match(entities, lines, { entity: 'Shop' })).rejects.toThrow('Did you mean “Ship”?');
});

test('suppliers are not merged into customers for having the same columns', async () => {
  const customer = entity('Customer', ['id', 'name', 'city', 'phone'], ['id']);
  const { mapping, subject } = await match(
    [customer],
    ['Supplier ID,Name,City,Phone', 'S1,Alder,Leeds,1', 'S2,Birch,York,2'],
  );
  expect([subject, mapping.nodes]).toEqual([undefined, []]);
});

test('a row that describes two things gives two linked nodes, with the link’s own property', async () => {
  const { mapping } = await match(
    [entity('Loan', ['loan_id', 'principal:number'], ['loan_id']), entity('Bank', ['code', 'name'], ['code'])],
    ['Loan ID,Principal,Bank Code,Bank Name,Margin', 'L1,5,B1,Alder,2', 'L2,6,B1,Alder,3'],
    { relationships: [{ ...entity('LENT_BY', ['margin:number']), from: 'Loan', to: 'Bank', cardinality: 'one' }] },
  );
  expect(mapping.nodes.map(({ properties }) => Object.keys(properties))).toEqual([
    ['loan_id', 'principal'],
    ['code', 'name'],
  ]);
  expect(mapping.relations).toMatchObject([{ relationship: 'LENT_BY', properties: { margin: { column: 'margin' } } }]);
});

test.each([
  ['FT', 'Full time'],
  ['full-time', 'Full time'],
  ['Contracter', 'Contractor'],
  ['Inactive', null],
  ['A pos', null],
  ['A -', 'A-'],
  ['AB+', null],
  ['Grade III', null],
  ['Grade I', null],
  ['1.5', null],
])('the cell %s is the value %s', (cell, value) => {
  const values = ['Full time', 'Contractor', 'Active', 'A+', 'A-', 'AB-', 'Grade II', '15', 'North America'];
  expect(matchValues([cell, 'ACTIVE', 'NA'], { name: 'p', type: 'enum', values })).toEqual([{ cell, value }]);
});

test('any header and cells give ordered scores within 0 and 1, and reasons that quote no cell', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('id', 'name', 'constructor', 'a/b (c)', 'Start 2'),
  );
  await fc.assert(
    fc.property(fc.uniqueArray(text, { maxLength: 5 }), text, fc.array(text), (names, header, cells) => {
      const values = cells.map((cell) => `${cell}§§`);
      const properties = names.map((name) => ({ name, type: 'enum', values, description: header }));
      const found = new Matcher([{ name: 'Thing', properties }]).candidates({
        header,
        name: 'c',
        valueType: 'text',
        values,
      });
      const scores = found.map(({ score }) => score);
      expect(scores).toEqual(scores.filter((score) => score > 0 && score <= 1).sort((a, b) => b - a));
      expect(JSON.stringify(found.map(({ reason }) => reason))).not.toContain('§§');
    }),
  );
});
