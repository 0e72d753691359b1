// Installs and builds whatever is missing or out of date. It uses no package, since none may be there yet.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SOURCES = ['app', 'cli', 'copilot', 'engine', 'services', 'public', 'prisma/schema.prisma', 'prisma/migrate.ts'];
const SETTINGS = [
  'package.json',
  'package-lock.json',
  'react-router.config.ts',
  'vite.config.ts',
  'scripts/build.js',
  'scripts/result-schemas.js',
  'scripts/unbundled.js',
];

const filesIn = (path) =>
  statSync(path).isFile()
    ? [path]
    : readdirSync(path)
        .sort()
        .flatMap((name) => filesIn(join(path, name)));

function whenChanged(paths, stamp, message, command) {
  const hash = createHash('sha256');
  for (const file of paths.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  console.error(message);
  try {
    execSync(command, { stdio: ['ignore', process.stderr, 'inherit'] });
  } catch {
    process.exit(1);
  }
  writeFileSync(stamp, digest);
}

// No dependency needs its install script, and Prisma's would download an engine that is never used.
whenChanged(
  ['package-lock.json'],
  'node_modules/.installed',
  'Installing packages…',
  'npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error',
);
whenChanged([...SOURCES, ...SETTINGS], 'build/.built', 'Building…', 'node scripts/build.js');
