// One schema is written by hand, and PostgreSQL's is derived from it.
import { readFileSync } from 'node:fs';

const sqlite = readFileSync('prisma/schema.prisma', 'utf8');

export const SCHEMAS = {
  sqlite,
  postgresql: sqlite.replace('"sqlite"', '"postgresql"').replace('"generated"', '"postgresql"'),
};
