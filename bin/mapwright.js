#!/usr/bin/env node
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';

// Shortens each start after the first. A build empties the folder, and where it cannot be written nothing is kept.
enableCompileCache(join(import.meta.dirname, '../build/cli/compiled'));
await import('../build/cli/main.js');
