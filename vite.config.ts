import { reactRouter } from '@react-router/dev/vite';
import { defineConfig } from 'vite';
import { UNBUNDLED } from './scripts/unbundled.js';

export default defineConfig({
  plugins: [reactRouter()],
  resolve: { tsconfigPaths: true },
  build: {
    reportCompressedSize: false,
    // CodeMirror is over the default, and is fetched only where an editor shows.
    chunkSizeWarningLimit: 600,
    rolldownOptions: {
      // Spares compiling the thousands of icons that are not used.
      experimental: { lazyBarrel: true },
      // React Flow's dependency has a directive for the React Compiler, which is not run here.
      checks: { moduleLevelDirective: false, bundlerTimings: false },
    },
  },
  environments: {
    client: {
      // Libraries that most pages share go in one file, which is quicker to fetch than dozens. Lists need no Zod or RE2.
      build: {
        rolldownOptions: {
          output: {
            codeSplitting: { groups: [{ name: 'common', test: /node_modules.(?!zod|re2js)/, minShareCount: 18 }] },
          },
        },
      },
    },
    ssr: {
      resolve: { noExternal: true, external: UNBUNDLED },
      define: { 'process.env.NODE_ENV': '"production"' },
      build: { target: 'node26', rolldownOptions: { input: 'app/server/index.server.ts' } },
    },
  },
});
