// Prints the path of SeaweedFS, the S3 server of the cluster's tests. It fetches conda-forge's build if it must.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

const prefix = resolve('node_modules', '.cache', 'seaweedfs');
const find = () =>
  [...(process.env.PATH ?? '').split(delimiter), join(prefix, 'bin')]
    .map((folder) => join(folder, 'weed'))
    .find(existsSync);

if (!find())
  spawnSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'seaweedfs'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
if (!find()) {
  console.error('SeaweedFS could not be fetched. Put micromamba, or weed itself, on the PATH.');
  process.exit(1);
}
console.log(find());
