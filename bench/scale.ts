// Ten times the rows on DuckDB, and the same load on a Trino cluster.
import { join } from 'node:path';
import { formatCount } from '../engine/model/wording';
import { byCommand, byConsole, employeeCounts } from './contestants';
import { writeEmployeeProject } from './employee-project';
import { WORK_FOLDER } from './measure';
import { type Contestant, race } from './race';
import { startS3 } from './servers/s3';
import { startTrino } from './servers/trino';

export async function timeScale(rows: number): Promise<void> {
  const contestants: Record<string, Contestant> = {};
  for (const count of [rows, rows * 10]) {
    const project = join(WORK_FOLDER, `employees-${count}`);
    await writeEmployeeProject(project, count);
    contestants[`${formatCount(count)} rows`] = { rounds: 3, run: () => byCommand(project, employeeCounts(count)) };
  }
  await race('mapwright build at ten times the size', contestants, 'times as long');
}

export async function timeTrino(rows: number): Promise<void> {
  const project = join(WORK_FOLDER, 'employees');
  await writeEmployeeProject(project, rows);
  const s3 = await startS3();
  const coordinator = await startTrino({ name: 'coordinator', s3: s3.env, works: false });
  const workers = await Promise.all(
    ['one', 'two'].map((name) => startTrino({ name, s3: s3.env, joins: coordinator.url })),
  );
  const loading = (env: Record<string, string>): Contestant => ({
    rounds: 3,
    run: () => byConsole(project, employeeCounts(rows), { ...s3.env, STORE_URL: 's3://tests', ...env }),
  });
  try {
    await race(
      `${formatCount(rows)} employees through the console, with the store in S3`,
      { DuckDB: loading({}), 'Trino, two workers on this machine': loading({ TRINO_URL: coordinator.url }) },
      'times as long',
    );
  } finally {
    await Promise.all([s3, coordinator, ...workers].map(({ stop }) => stop()));
  }
}
