// Northwind is not part of the project. NORTHWIND names a folder with Neo4j's CSV files of it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits } from '~/engine/model/apply-edits';
import { ontologySchema } from '~/engine/model/ontology';
import { deriveVault } from '~/engine/suggest/derive-vault';
import { saveMapping } from '~/services/mappings/save-mapping';
import { mappingOf, reading, typed } from './documents';

const folder = process.env.NORTHWIND ?? '';
export const hasNorthwind = existsSync(folder);

export const NORTHWIND = {
  nodes: { Customer: 91, Order: 830, Product: 77, Category: 8, Supplier: 29, Employee: 9 },
  edges: { PLACED_BY: 830, SOLD_BY: 830, CONTAINS: 2155, PART_OF: 77, SUPPLIED_BY: 77, REPORTS_TO: 8 },
  quantity: 51_317,
};

const TABLES = {
  Customer: ['customers', 'customerid'],
  Category: ['categories', 'categoryid'],
  Supplier: ['suppliers', 'supplierid'],
  Employee: ['employees', 'employeeid', ['REPORTS_TO', 'Employee', 'reportsto']],
  Product: ['products', 'productid', ['PART_OF', 'Category', 'categoryid'], ['SUPPLIED_BY', 'Supplier', 'supplierid']],
  Order: ['orders', 'orderid', ['PLACED_BY', 'Customer', 'customerid'], ['SOLD_BY', 'Employee', 'employeeid']],
};

const node = (id, entity, column, action?) => ({ id, entity, action, properties: reading({ id: column }) });

/** Loads it into a new workspace, with a vault derived from each mapping. */
export async function loadNorthwind(newWorkspace) {
  const ontology = ontologySchema.parse({
    entities: Object.keys(TABLES).map((name) => ({ name, key: ['id'], properties: typed({ id: 'text' }) })),
    relationships: [
      ...Object.entries(TABLES).flatMap(([from, [, , ...links]]) =>
        links.map(([name, to]) => ({ name, from, to, cardinality: 'one' })),
      ),
      {
        name: 'CONTAINS',
        from: 'Order',
        to: 'Product',
        cardinality: 'many',
        properties: typed({ quantity: 'number' }),
      },
    ],
  });
  const mappings = Object.entries(TABLES).map(([entity, [source, key, ...links]]) => [
    source,
    [node('own', entity, key), ...links.map(([name, to, column]) => node(`${name} end`, to, column, 'match'))],
    links.map(([relationship]) => ({ relationship, from: 'own', to: `${relationship} end` })),
  ]);
  mappings.push([
    'order-details',
    [node('order', 'Order', 'orderid', 'match'), node('product', 'Product', 'productid', 'match')],
    [{ relationship: 'CONTAINS', from: 'order', to: 'product', properties: reading('quantity') }],
  ]);
  const workspace = await newWorkspace(ontology);
  for (const [source, nodes, relations] of mappings) {
    const content = readFileSync(join(folder, `${source}.csv`), 'utf8');
    const mapping = mappingOf(source, {
      nodes,
      relations,
      extra: content.split(/\r?\n/, 1)[0].toLowerCase().split(','),
    });
    await workspace.addFile(source, '2024-01-01.csv', content);
    await saveMapping(workspace.scope, {
      mapping: applyEdits(mapping, [{ op: 'set_vault', vault: deriveVault(mapping, ontology, []) }]),
      cardIds: [],
    });
  }
  await workspace.load();
  return workspace;
}
