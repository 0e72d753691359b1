// Prints the folder that holds a conda-forge package, for the tests that need its server. It fetches it if it must.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

for (const name of process.argv.slice(2)) {
  const prefix = resolve('node_modules', '.cache', name);
  const stamp = join(prefix, '.fetched');
  if (!existsSync(stamp)) {
    const { status } = spawnSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', name], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    if (status !== 0) {
      console.error(`${name} could not be fetched from conda-forge. Is micromamba on the PATH?`);
      process.exit(1);
    }
    writeFileSync(stamp, '');
  }
  console.log(prefix);
}
