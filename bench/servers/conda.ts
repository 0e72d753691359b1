import { execFileSync } from 'node:child_process';

/** The folder of a conda-forge package, which is fetched the first time. */
export const condaFolder = (name: string): string =>
  execFileSync(process.execPath, ['scripts/conda.js', name], { encoding: 'utf8' }).trim();
