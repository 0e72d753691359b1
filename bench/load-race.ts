import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount } from '../engine/model/wording';
import { byCommand, byConsole, employeeCounts, OUT } from './contestants';
import { writeEmployeeProject } from './employee-project';
import { DEPARTMENT_COUNT } from './employees';
import { type Cost, costOfProcess, WORK_FOLDER } from './measure';
import { installLadybug } from './peers';
import { race } from './race';

async function ladybug(mode: string, csv: string, rows: number): Promise<Cost> {
  rmSync(OUT, { recursive: true, force: true });
  mkdirSync(OUT);
  const [script, database] = ['build/tools/ladybug.js', join(OUT, 'graph')];
  const cost = await costOfProcess([script, mode, database, csv]);
  const counts = execFileSync(process.execPath, [script, 'count', database], { encoding: 'utf8' });
  assert.deepEqual(counts.trim().split('\n').map(Number), [rows, Math.min(rows, DEPARTMENT_COUNT), rows, rows - 1]);
  return cost;
}

/** Employees from CSV to a stored graph, side by side. */
export async function raceLoads(rows: number): Promise<void> {
  installLadybug();
  const project = join(WORK_FOLDER, 'employees');
  const csv = await writeEmployeeProject(project, rows);
  await race(`${formatCount(rows)} employees, CSV to stored graph`, {
    'Ladybug COPY': { rounds: 5, run: () => ladybug('copy', csv, rows) },
    'Ladybug MERGE': { rounds: 1, run: () => ladybug('merge', csv, rows) },
    'mapwright build': { rounds: 5, run: () => byCommand(project, employeeCounts(rows)) },
    'Mapwright console': { rounds: 3, run: () => byConsole(project, employeeCounts(rows)) },
  });
}
