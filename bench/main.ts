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
import { timeShaping } from './shaping';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: { type: 'string', default: '1000000' }, people: { type: 'string', default: '200000' } },
});
const parts = positionals.length
  ? positionals
  : ['load', 'history', 'shaping', 'formats', 'automap', 'explore', 'crowd', 'vault', 'push', 'console', 'canvas'];

mkdirSync(WORK_FOLDER, { recursive: true });
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
if (parts.includes('load')) await raceLoads(Number(values.rows));
if (parts.includes('history')) await timeHistory(Number(values.people));
if (parts.includes('shaping')) await timeShaping(Number(values.rows));
if (parts.includes('formats')) await timeFormats(Number(values.people));
if (parts.includes('automap')) await timeAutomap();
if (parts.includes('explore')) await timeExplore(Number(values.rows));
if (parts.includes('crowd')) await timeCrowd(Number(values.rows));
if (parts.includes('vault')) await timeVault(Number(values.rows));
if (parts.includes('push')) await timePushes(Number(values.rows));
if (parts.includes('console')) await timeConsole();
if (parts.includes('canvas')) await timeCanvas();
