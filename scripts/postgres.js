// Prints the folder of PostgreSQL's programs, for the tests that need a server. It installs them if it must and can.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const DEBIAN = '/usr/lib/postgresql';

function findPostgres() {
  const packaged = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : [];
  const folders = [...packaged, ...(process.env.PATH ?? '').split(delimiter)];
  return folders.find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name))));
}

if (!findPostgres() && process.getuid?.() === 0 && existsSync('/etc/debian_version'))
  spawnSync('apt-get update -qq && apt-get install -y -qq postgresql', { shell: true, stdio: 'inherit' });
if (!findPostgres()) {
  console.error('No PostgreSQL server was found. Install one, and put initdb and postgres on the PATH.');
  process.exit(1);
}
console.log(findPostgres());
