import { mkdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { timeAutomap } from './automap';
import { timeCanvas } from './canvas';
import { timeConsole } from './console-speed';
import { timeCrowd } from './crowd';
import { timeExplore } from './explore';
import { timeFormats } from './formats';
import { timeHistory } from './history';
import { raceLoads } from './load-race';
import { WORK_FOLDER } from './measure';
import { timePushes, timeVault } from './outputs';
import { raceRdf } from './rdf-race';
import { timeScale, timeTrino } from './scale';
import { timeShapes } from './shapes';
import { timeShaping } from './shaping';
import { timeStarts } from './starts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: { type: 'string', default: '1000000' }, people: { type: 'string', default: '200000' } },
});
const [rows, people] = [Number(values.rows), Number(values.people)];

const PARTS: Record<string, () => Promise<void>> = {
  load: () => raceLoads(rows),
  rdf: () => raceRdf(rows),
  history: () => timeHistory(people),
  starts: timeStarts,
  shapes: () => timeShapes(people),
  scale: () => timeScale(rows),
  trino: () => timeTrino(rows),
  shaping: () => timeShaping(rows),
  formats: () => timeFormats(people),
  automap: timeAutomap,
  explore: () => timeExplore(rows),
  crowd: () => timeCrowd(rows),
  vault: () => timeVault(rows),
  push: () => timePushes(rows),
  console: timeConsole,
  canvas: timeCanvas,
};

const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part ${unknown}, only ${Object.keys(PARTS).join(', ')}.`);

mkdirSync(WORK_FOLDER, { recursive: true });
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const [name, run] of Object.entries(PARTS))
  if (positionals.length === 0 || positionals.includes(name)) await run();
