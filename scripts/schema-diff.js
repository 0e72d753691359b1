// Prints the SQL that takes a database from the checked-in migrations to schema.prisma.
// Given the address of an empty PostgreSQL database, it does that for PostgreSQL, and leaves the migrations applied there.
// It uses Prisma's WebAssembly engine, since the native one is a download that not every machine can make.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PrismaLibSql } from '@prisma/adapter-libsql';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';
import { SCHEMAS } from './schemas.js';

const wasm = readFileSync(new URL('schema_engine_bg.wasm', import.meta.resolve('@prisma/schema-engine-wasm')));
const { instance } = await WebAssembly.instantiate(wasm, { './schema_engine_bg.js': bindings });
bindings.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start?.();

/** The adapter knows none of the catalog's own types: "char", name and their arrays. They are read as text. */
const AS_TEXT = { 18: 25, 19: 25, 1002: 1009, 1003: 1009 };
class CatalogPool extends pg.Pool {
  async query(...parts) {
    const result = await super.query(...parts);
    for (const field of result.fields ?? []) field.dataTypeID = AS_TEXT[field.dataTypeID] ?? field.dataTypeID;
    return result;
  }
}

const folder = mkdtempSync(join(tmpdir(), 'mapwright-schema-'));
const [connectionString] = process.argv.slice(2);
const provider = connectionString ? 'postgresql' : 'sqlite';
const factory = connectionString
  ? new PrismaPg(new CatalogPool({ connectionString, allowExitOnIdle: true }))
  : new PrismaLibSql({ url: pathToFileURL(join(folder, 'migrated.db')).href });
const migrations = join('prisma/migrations', provider);
const database = await factory.connect();
for (const name of readdirSync(migrations).sort()) {
  await database.executeScript(readFileSync(join(migrations, name), 'utf8'));
}

const files = [{ path: 'schema.prisma', content: SCHEMAS[provider] }];
const datamodels = files.map(({ path, content }) => [path, content]);
const engine = await bindings.SchemaEngine.new({ datamodels }, () => {}, bindMigrationAwareSqlAdapterFactory(factory));
const { stdout, exitCode } = await engine.diff({
  from: { tag: 'schemaDatasource', files, configDir: folder },
  to: { tag: 'schemaDatamodel', files },
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});
rmSync(folder, { recursive: true, force: true });
if (exitCode !== 0) process.stdout.write(stdout);
