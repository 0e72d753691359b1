import { fileURLToPath } from 'node:url';
import { vitePlugin as remix } from '@remix-run/dev';
import { defineConfig } from 'vite';
import remixOptions from './remix.config.js';

export default defineConfig({
  plugins: [remix(remixOptions)],
  resolve: { alias: { '~': fileURLToPath(new URL('.', import.meta.url)) } },
  // Bundling what is used of these spares the server from loading thousands of files at start.
  ssr: { noExternal: ['@tabler/icons-react', /^@mantine\//] },
  build: {
    target: 'es2022',
    reportCompressedSize: false,
    rollupOptions: {
      // A route without a page has nothing for the browser, and Zod has comments that Rollup takes for annotations.
      onwarn: (warning, warn) => ['EMPTY_BUNDLE', 'INVALID_ANNOTATION'].includes(warning.code ?? '') || warn(warning),
    },
  },
});
