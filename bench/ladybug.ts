// The peer's side of the employee job. Usage: ladybug.js copy|merge|count DATABASE CSV
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { WORK_FOLDER } from './measure';

const [mode = '', database, csv = ''] = process.argv.slice(2);
const { Database, Connection } = createRequire(join(WORK_FOLDER, 'peers', 'package.json'))('@ladybugdb/core');

const FIELDS =
  'employee_id STRING, full_name STRING, email STRING, job_title STRING, hire_date DATE, salary DOUBLE, active BOOLEAN, city STRING, country STRING';
const names = FIELDS.split(', ').map((field) => field.split(' ')[0]);
// Types are stated and detection is off, which is its fastest way to read.
const rows = `LOAD WITH HEADERS (${FIELDS}, department_code STRING, department_name STRING, manager_id STRING)
  FROM ${JSON.stringify(csv)} (header = true, auto_detect = false)`;

const SCHEMA = [
  `CREATE NODE TABLE Employee (${FIELDS}, PRIMARY KEY (employee_id))`,
  'CREATE NODE TABLE Department (code STRING PRIMARY KEY, name STRING)',
  'CREATE REL TABLE WORKS_IN (FROM Employee TO Department, MANY_ONE)',
  'CREATE REL TABLE REPORTS_TO (FROM Employee TO Employee, MANY_ONE)',
];

// One MATCH for each end: with both in one, it plans a cross product and runs out of memory.
const mergeEdges = (name: string, label: string, key: string, column: string): string =>
  `${rows} WITH employee_id AS source, ${column} AS target MATCH (e:Employee) WHERE e.employee_id = source
    WITH e, target MATCH (other:${label}) WHERE other.${key} = target MERGE (e)-[:${name}]->(other)`;

const STATEMENTS: Record<string, string[]> = {
  copy: [
    ...SCHEMA,
    `COPY Employee FROM (${rows} RETURN ${names.join(', ')})`,
    `COPY Department FROM (${rows} RETURN DISTINCT department_code, department_name)`,
    `COPY WORKS_IN FROM (${rows} RETURN employee_id, department_code)`,
    `COPY REPORTS_TO FROM (${rows} WHERE manager_id IS NOT NULL RETURN employee_id, manager_id)`,
  ],
  merge: [
    ...SCHEMA,
    `${rows} MERGE (e:Employee {employee_id: employee_id}) SET ${names
      .slice(1)
      .map((name) => `e.${name} = ${name}`)
      .join(', ')}`,
    `${rows} WITH DISTINCT department_code, department_name MERGE (d:Department {code: department_code}) SET d.name = department_name`,
    mergeEdges('WORKS_IN', 'Department', 'code', 'department_code'),
    mergeEdges('REPORTS_TO', 'Employee', 'employee_id', 'manager_id'),
  ],
  count: ['(:Employee)', '(:Department)', '()-[:WORKS_IN]->()', '()-[:REPORTS_TO]->()'].map(
    (pattern) => `MATCH ${pattern} RETURN count(*) AS count`,
  ),
};

const db = new Database(database);
const connection = new Connection(db);
for (const statement of STATEMENTS[mode] ?? []) {
  const result = await connection.query(statement);
  if (mode === 'count') console.log((await result.getAll())[0].count);
}
await connection.close();
await db.close();
