import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';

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

export const employeeId = (index: number): string => `E${String(index).padStart(7, '0')}`;

type Below = (limit: number) => number;

function employeeLine(index: number, below: Below): string {
  const pick = (options: string[]): string => options[below(options.length)] as string;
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
}

async function writeShuffled(
  path: string,
  count: number,
  below: Below,
  lineAt: (index: number) => string,
): Promise<void> {
  const order = Array.from({ length: count }, (_, index) => ({ index, rank: below(2 ** 30) }));
  order.sort((a, b) => a.rank - b.rank);
  const file = createWriteStream(path);
  file.write(`${HEADER}\n`);
  for (let start = 0; start < count; start += ROWS_PER_WRITE) {
    const lines = order.slice(start, start + ROWS_PER_WRITE).map(({ index }) => lineAt(index));
    if (!file.write(`${lines.join('\n')}\n`)) await once(file, 'drain');
  }
  await once(file.end(), 'close');
}

/** Writes employees in shuffled order. Everyone but the first has a manager. */
export function writeEmployees(path: string, count: number): Promise<void> {
  const below = seededBelow();
  return writeShuffled(path, count, below, (index) => employeeLine(index, below));
}

/** Writes a snapshot a month, each shuffled anew. Of the 2% that change, a quarter leave and are replaced, and a quarter move. */
export async function writeMonths(folder: string, count: number, months: number): Promise<string[]> {
  const below = seededBelow();
  const lines = Array.from({ length: count }, (_, index) => employeeLine(index, below));
  let hired = count;
  const paths: string[] = [];
  for (let month = 0; month < months; month += 1) {
    for (let change = 0; month > 0 && change < count / 50; change += 1) {
      const index = below(count);
      const [line, department] = [lines[index] as string, below(DEPARTMENT_COUNT)];
      if (change % 4 === 0) lines[index] = employeeLine(hired++, below);
      else if (change % 4 === 1)
        lines[index] = line.replace(
          /,D\d+,Unit \d+,E\d+/,
          `,D${department},Unit ${department},${employeeId(below(count / 8))}`,
        );
      else lines[index] = line.replace(/,\d+\.\d\d,/, `,${25_000 + below(90_000)}.00,`);
    }
    paths.push(join(folder, `${new Date(Date.UTC(2024, month + 1, 0)).toISOString().slice(0, 10)}.csv`));
    await writeShuffled(paths[month] as string, count, below, (index) => lines[index] as string);
  }
  return paths;
}
