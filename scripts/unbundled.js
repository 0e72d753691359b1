/**
 * The server's builds bundle their libraries, since Node takes long over thousands of small files.
 * These stay out: they load native code or workers, or are large and seldom used.
 */
export const UNBUNDLED = [
  '@duckdb/node-bindings',
  'libsql',
  'pino',
  'quickjs-emscripten',
  '@playwright/test',
  '@aws-sdk/client-s3',
  '@aws-sdk/lib-storage',
];
