// Preloaded into each contestant, so that it reports its whole process's cost as it ends.
import { writeFileSync } from 'node:fs';

process.on('exit', () => writeFileSync(process.env.USAGE_FILE as string, JSON.stringify(process.resourceUsage())));
