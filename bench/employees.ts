import { once } from 'node:events';
import { createWriteStream } from 'node:fs';

export const DEPARTMENT_COUNT = 500;

const HEADER =
  'employee_id,full_name,email,job_title,hire_date,salary,active,city,country,department_code,department_name,manager_id';
const GIVEN = ['Ana', 'Bo', 'Chen', 'Dara', 'Eli', 'Fay', 'Gus', 'Ines', 'Jon', 'Kim', 'Léa', 'Mo', 'Nia', 'Zoë'];
const FAMILY = ['Silva', 'Ng', 'Ito', 'Khan', 'Roe', 'Berg', 'Diaz', 'Okoro', 'Novak', 'Müller', 'Rossi', 'Wu'];
const JOBS = ['Clerk', 'Cook', 'Analyst', 'Driver', 'Nurse', 'Buyer', 'Lead', 'Planner'];
const PLACES = ['Porto,PT', 'Lyon,FR', 'Osaka,JP', 'Leeds,GB', 'Lagos,NG', 'Quito,EC', 'Graz,AT'];
const ROWS_PER_WRITE = 10_000;

/** Park–Miller: every run, and every contestant, gets the same file. */
function seededBelow(): (limit: number) => number {
  let state = 20_240_301;
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
}

const employeeId = (index: number): string => `E${String(index).padStart(7, '0')}`;

/** Writes employees in shuffled order. Everyone but the first has a manager. */
export async function writeEmployees(path: string, count: number): Promise<void> {
  const below = seededBelow();
  const pick = (options: string[]): string => options[below(options.length)] as string;
  const order = Array.from({ length: count }, (_, index) => ({ index, rank: below(2 ** 30) }));
  order.sort((a, b) => a.rank - b.rank);

  const line = (index: number): string => {
    const department = index % DEPARTMENT_COUNT;
    return [
      employeeId(index),
      `"${pick(FAMILY)}, ${pick(GIVEN)}"`,
      `u${index}@ex.org`,
      pick(JOBS),
      new Date(Date.UTC(2000, 0, 1 + below(9000))).toISOString().slice(0, 10),
      (25_000 + below(9_000_000) / 100).toFixed(2),
      below(10) > 0,
      pick(PLACES),
      `D${department}`,
      `Unit ${department}`,
      index === 0 ? '' : employeeId(Math.floor((index - 1) / 8)),
    ].join(',');
  };

  const file = createWriteStream(path);
  file.write(`${HEADER}\n`);
  for (let start = 0; start < count; start += ROWS_PER_WRITE) {
    const lines = order.slice(start, start + ROWS_PER_WRITE).map(({ index }) => line(index));
    if (!file.write(`${lines.join('\n')}\n`)) await once(file, 'drain');
  }
  await once(file.end(), 'close');
}
