import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

export const WORK_FOLDER = resolve('bench', '.work');

export interface Cost {
  seconds: number;
  cpuSeconds: number;
  megabytes: number;
}

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;

export async function secondsFor(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export async function medianSeconds(runs: number, work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run += 1) times.push(await secondsFor(work));
  return median(times);
}

/** Runs Node with the arguments, and gives what the process cost from start to exit. */
export async function costOfProcess(args: string[]): Promise<Cost> {
  const usageFile = join(WORK_FOLDER, 'usage.json');
  const preload = pathToFileURL(resolve('build', 'tools', 'usage.js')).href;
  const seconds = await secondsFor(() =>
    execFileSync(process.execPath, ['--import', preload, ...args], {
      env: { ...process.env, USAGE_FILE: usageFile },
      encoding: 'utf8',
      stdio: 'pipe',
    }),
  );
  const usage: NodeJS.ResourceUsage = JSON.parse(readFileSync(usageFile, 'utf8'));
  return { seconds, cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, megabytes: usage.maxRSS / 1024 };
}
