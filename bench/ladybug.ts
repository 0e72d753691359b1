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
    `${rows} MATCH (e:Employee {employee_id: employee_id}), (d:Department {code: department_code}) MERGE (e)-[:WORKS_IN]->(d)`,
    `${rows} MATCH (e:Employee {employee_id: employee_id}), (m:Employee {employee_id: manager_id}) MERGE (e)-[:REPORTS_TO]->(m)`,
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
