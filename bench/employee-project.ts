import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Mapping, Values } from '../engine/model/mapping';
import type { Ontology, PropertyType } from '../engine/model/ontology';
import { writeEmployees } from './employees';

const EMPLOYEE: Record<string, PropertyType> = {
  employee_id: 'text',
  full_name: 'text',
  email: 'text',
  job_title: 'text',
  hire_date: 'date',
  salary: 'number',
  active: 'boolean',
  city: 'text',
  country: 'text',
};
const DEPARTMENT: Record<string, PropertyType> = { department_code: 'text', department_name: 'text' };

const properties = (types: Record<string, PropertyType>): Ontology['entities'][number]['properties'] =>
  Object.entries(types).map(([name, type]) => ({ name, type }));
const sameNames = (types: object): Values =>
  Object.fromEntries(Object.keys(types).map((column) => [column, { column }]));

export const ontology: Ontology = {
  entities: [
    { name: 'Employee', key: ['employee_id'], properties: properties(EMPLOYEE) },
    { name: 'Department', key: ['department_code'], properties: properties(DEPARTMENT) },
  ],
  relationships: [
    { name: 'WORKS_IN', from: 'Employee', to: 'Department', cardinality: 'one', properties: [] },
    { name: 'REPORTS_TO', from: 'Employee', to: 'Employee', cardinality: 'one', properties: [] },
  ],
  events: [],
};

export const mapping: Mapping = {
  name: 'Employees',
  source: 'hr',
  columns: [...Object.keys(EMPLOYEE), ...Object.keys(DEPARTMENT), 'manager_id'].map((name) => ({ name })),
  nodes: [
    { id: 'employee', entity: 'Employee', properties: sameNames(EMPLOYEE) },
    { id: 'department', entity: 'Department', properties: sameNames(DEPARTMENT) },
    { id: 'manager', entity: 'Employee', action: 'match', properties: { employee_id: { column: 'manager_id' } } },
  ],
  relations: [
    { relationship: 'WORKS_IN', from: 'employee', to: 'department', properties: {} },
    { relationship: 'REPORTS_TO', from: 'employee', to: 'manager', properties: {} },
  ],
  events: [],
};

/** Writes a project folder, and gives the path of its one data file. */
export async function writeEmployeeProject(folder: string, rows: number): Promise<string> {
  await mkdir(join(folder, 'mappings'), { recursive: true });
  await mkdir(join(folder, 'sources', 'hr'), { recursive: true });
  await writeFile(join(folder, 'ontology.json'), JSON.stringify(ontology));
  await writeFile(join(folder, 'mappings', 'employees.json'), JSON.stringify(mapping));
  const file = join(folder, 'sources', 'hr', 'employees.csv');
  await writeEmployees(file, rows);
  return file;
}
