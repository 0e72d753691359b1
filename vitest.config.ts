import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const CLUSTER = ['tests/cluster/*.test.ts'];
const TRINO = ['tests/trino/*.test.ts'];
const PACKAGE = ['tests/package/*.test.ts'];
const SERVERS = ['tests/servers/*.test.ts'];
/** Random histories, and the scenarios that start a worker for each of many steps. */
const LONG = [
  'tests/**/*.property.test.ts',
  'tests/services/{erasure,loads,pulls,records,rules,sorted-copies,versions}.test.ts',
  'tests/cli/{project,resaved}.test.ts',
  'tests/app/{api,oidc,operating}.test.ts',
  'tests/{docs,durability,releases}/*.test.ts',
];

export default defineConfig({
  resolve: { alias: { '~': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['tests/**/*.test.ts'],
          exclude: [...SERVERS, ...LONG, ...CLUSTER, ...TRINO, ...PACKAGE],
        },
      },
      { extends: true, test: { name: 'long', include: LONG } },
      { extends: true, test: { name: 'servers', include: SERVERS } },
      // Here the service tests keep their state in PostgreSQL.
      {
        extends: true,
        test: {
          name: 'cluster',
          include: [...CLUSTER, 'tests/services/*.test.ts'],
          globalSetup: 'tests/support/cluster-setup.ts',
          testTimeout: 240_000,
        },
      },
      // Here each load of the engine's scenarios is repeated on Trino, and must give the same rows.
      {
        extends: true,
        test: {
          name: 'trino',
          include: [...TRINO, 'tests/engine/{plan,vault}/*.test.ts'],
          globalSetup: 'tests/support/trino-setup.ts',
          testTimeout: 300_000,
        },
      },
      { extends: true, test: { name: 'package', include: PACKAGE, testTimeout: 300_000 } },
    ],
    setupFiles: ['tests/support/setup.ts'],
    // Far from UTC, to show any dependence on the machine's zone.
    env: { TZ: 'Asia/Tokyo' },
    maxWorkers: 2,
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
});
