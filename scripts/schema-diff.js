// Prints the SQL that takes a database from the checked-in migrations to schema.prisma.
// It uses Prisma's WebAssembly engine, since the native one is a download that not every machine can make.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PrismaLibSql } from '@prisma/adapter-libsql';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';

const wasm = readFileSync(new URL('schema_engine_bg.wasm', import.meta.resolve('@prisma/schema-engine-wasm')));
const { instance } = await WebAssembly.instantiate(wasm, { './schema_engine_bg.js': bindings });
bindings.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start?.();

const folder = mkdtempSync(join(tmpdir(), 'mapwright-schema-'));
const factory = new PrismaLibSql({ url: pathToFileURL(join(folder, 'migrated.db')).href });
const database = await factory.connect();
for (const name of readdirSync('prisma/migrations').sort()) {
  await database.executeScript(readFileSync(join('prisma/migrations', name), 'utf8'));
}

const files = [{ path: 'schema.prisma', content: readFileSync('prisma/schema.prisma', 'utf8') }];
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
