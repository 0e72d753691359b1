import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { SCHEMAS } from './schemas.js';
import { UNBUNDLED } from './unbundled.js';

async function runNode(args, env) {
  const [status] = await once(
    spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit'], env: { ...process.env, ...env } }),
    'exit',
  );
  if (status !== 0) throw new Error(`${args[0]} failed`);
}

function bundle(outdir, entryPoints) {
  rmSync(outdir, { recursive: true, force: true });
  return build({
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node26',
    external: UNBUNDLED,
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    logLevel: 'warning',
  });
}

// `generate` never runs the schema engine, but would download it unless this names some file.
const generate = (schema) =>
  runNode(['node_modules/prisma/build/index.js', 'generate', '--schema', schema], {
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    CHECKPOINT_DISABLE: '1',
  });

const STEPS = {
  async prisma() {
    rmSync('prisma/generated', { recursive: true, force: true });
    await generate('prisma/schema.prisma');
    writeFileSync('prisma/generated/postgresql.prisma', SCHEMAS.postgresql);
    await generate('prisma/generated/postgresql.prisma');
  },
  cli: () =>
    bundle('build/cli', {
      main: 'cli/main.ts',
      worker: 'cli/worker.ts',
      'transform-thread': 'engine/intake/transform-thread.ts',
      'cells-thread': 'engine/intake/workbook/cells-thread.ts',
    }),
  tools: () =>
    bundle('build/tools', {
      bench: 'bench/main.ts',
      ladybug: 'bench/ladybug.ts',
      usage: 'bench/report-usage.ts',
      eval: 'bench/eval/main.ts',
    }),
  web: () =>
    Promise.all([
      runNode(['node_modules/@react-router/dev/bin.cjs', 'build', '--logLevel', 'warn']),
      runNode(['scripts/result-schemas.js']),
    ]),
};

const wanted = process.argv.slice(2);
for (const name of wanted.length ? wanted : ['prisma', 'cli', 'web']) await STEPS[name]();
