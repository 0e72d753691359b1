// The employees as N-Triples, beside Morph-KGC with an RML mapping that gives the same triples.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import type { Entity } from '../engine/model/ontology';
import { formatCount } from '../engine/model/wording';
import { byCommand, employeeCounts, OUT } from './contestants';
import { ontology, writeEmployeeProject } from './employee-project';
import { secondsFor, WORK_FOLDER } from './measure';
import { pythonWith } from './peers';
import { race } from './race';

const DATATYPES: Record<string, string> = { date: 'date', number: 'double', boolean: 'boolean' };

const resource = (entity: string, column: string): string => `rr:template "urn:mapwright:data:${entity}/{${column}}"`;
const says = (name: string, object: string): string =>
  `rr:predicateObjectMap [ rr:predicate <urn:mapwright:ontology#${name}> ; rr:objectMap [ ${object} ] ]`;

/** References are templates, which spares it a join, and so the check that what they name exists. */
function rmlFor(csv: string): string {
  const mapOf = ({ name, key = [], properties }: Entity, ...more: string[]): string =>
    [
      `<#${name}> a rr:TriplesMap ; rml:logicalSource [ rml:source ${JSON.stringify(csv)} ; rml:referenceFormulation ql:CSV ]`,
      `rr:subjectMap [ ${resource(name, `${key[0]}`)} ; rr:class <urn:mapwright:ontology#${name}> ]`,
      ...properties.map(({ name: column, type }) =>
        says(
          `${name}.${column}`,
          `rml:reference "${column}"${DATATYPES[type] ? ` ; rr:datatype xsd:${DATATYPES[type]}` : ''}`,
        ),
      ),
      ...more,
    ].join(' ;\n');
  const [employee, department] = ontology.entities as [Entity, Entity];
  return `@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix rml: <http://semweb.mmlab.be/ns/rml#> .
    @prefix ql: <http://semweb.mmlab.be/ns/ql#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
    ${mapOf(employee, says('WORKS_IN', resource('Department', 'department_code')), says('REPORTS_TO', resource('Employee', 'manager_id')))} .
    ${mapOf(department)} .`;
}

/** Equal for equal sets of triples, whatever zeros end a number. */
async function digestOf(path: string): Promise<unknown> {
  const database = await (await DuckDBInstance.create()).connect();
  const found = await database.runAndReadAll(
    String.raw`SELECT count(*), sum(hash(regexp_replace(line, '(\.\d*[1-9])0*("\^\^)|\.0*("\^\^)', '\1\2\3')))
      FROM read_csv($path, columns = {line: 'VARCHAR'}, delim = '\t', quote = '', header = false)`,
    { path },
  );
  return found.getRowsJson();
}

export async function raceRdf(rows: number): Promise<void> {
  const python = pythonWith('morph', 'morph-kgc==2.10.0');
  const project = join(WORK_FOLDER, 'employees');
  const [rml, config, theirs] = ['morph.ttl', 'morph.ini', 'morph.nt'].map((name) => join(WORK_FOLDER, name)) as [
    string,
    string,
    string,
  ];
  writeFileSync(rml, rmlFor(await writeEmployeeProject(project, rows)));
  writeFileSync(
    config,
    `[CONFIGURATION]\noutput_file=${theirs}\nnumber_of_processes=${availableParallelism()}\n[Employees]\nmappings=${rml}\n`,
  );
  const morph = (): unknown => execFileSync(python, ['-m', 'morph_kgc', config], { stdio: 'pipe' });
  await race(`${formatCount(rows)} employees, CSV to N-Triples`, {
    'Morph-KGC': { rounds: 1, run: async () => ({ seconds: await secondsFor(morph) }) },
    'mapwright build': { rounds: 3, run: () => byCommand(project, employeeCounts(rows), '--format', 'ntriples') },
  });
  assert.deepEqual(await digestOf(theirs), await digestOf(join(OUT, 'graph.nt')));
}
