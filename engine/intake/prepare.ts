// The step "prepare": a staged table, renamed by an importer and passed through a transformer.

import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, rm } from 'node:fs/promises';
import { groupBy } from '../model/collections';
import { describeImporterProblem, type Preparation, parseImporter, type Rename, renameFields } from '../model/importer';
import { LIMITS } from '../model/limits';
import { namesOf } from '../model/ontology';
import { Refusal } from '../model/refusal';
import type { SourceSettings } from '../model/source';
import type { StagedTable, TableColumn } from '../model/table';
import { formatCount, quoted } from '../model/wording';
import { readablePath, type Session } from '../run/session';
import { aliased, identifier, join, literal, type Sql, sql } from '../sql/sql';
import { allRows, cellText, stagedRecords } from '../sql/staged';
import { contentId } from '../sql/step';
import { type Chunk, type ChunkResult, transformChunks } from './transform';

const CHUNK_BYTES = 256 * 1024;

export interface PrepareOptions {
  settings: SourceSettings;
  onProgress?(done: number): void;
}

export function renamesOf({ importer }: Preparation, keepNames?: boolean): Rename[] {
  const { renames, problems } = parseImporter(importer?.rules ?? '', keepNames);
  if (problems.length)
    throw new Refusal(
      `The importer ${quoted(importer?.name ?? '')}: ${problems.slice(0, 10).map(describeImporterProblem).join(' ')}`,
    );
  return renames;
}

/** `rows` has `c0…`, `overflow`, `failure` and `is_record` for every row of `like`, in order. Its cells are trimmed. */
export async function writePrepared(
  session: Session,
  like: StagedTable,
  columns: readonly TableColumn[],
  rows: Sql,
): Promise<StagedTable> {
  if (columns.length > LIMITS.columns)
    throw new Refusal(`The records would have more than ${formatCount(LIMITS.columns)} fields.`);
  // A transformer may read the clock, so its table is never taken for another's.
  const id = contentId('prepared', randomUUID());
  await session.writeTable(id, rows, { width: columns.length, compresses: session.store.options.durable });
  const table = {
    ...like,
    id,
    isPrepared: true,
    columns: columns.map(({ name, header }) => ({ name, header, padded: false, hasNullWords: true })),
  };
  const counts = await session.row<Pick<StagedTable, 'rowCount' | 'rejectedRows'>>(
    sql`SELECT count(*) FILTER (is_record) AS "rowCount", count(overflow) + count(failure) AS "rejectedRows" FROM ${allRows(table)}`,
  );
  return { ...table, ...counts };
}

async function* chunksOf(path: string): AsyncGenerator<Chunk> {
  let carried = '';
  for await (const piece of createReadStream(path, { encoding: 'utf8', highWaterMark: CHUNK_BYTES })) {
    const lines = (carried + piece).split('\n');
    carried = lines.pop() ?? '';
    if (lines.length) yield `[${lines.join(',')}]`;
  }
}

async function transformTable(
  session: Session,
  table: StagedTable,
  fields: readonly (TableColumn & { cell: Sql })[],
  transformer: NonNullable<Preparation['transformer']>,
  options: PrepareOptions,
): Promise<StagedTable> {
  const [input, output] = [session.store.scratchPath(), session.store.scratchPath()];
  try {
    const record = sql`json_array(${join([sql`"row"`, ...fields.map(({ cell }) => sql`coalesce(${cell}, '')`)])})`;
    await session.run(
      sql`COPY (SELECT ${record} FROM ${stagedRecords(table)}) TO ${literal(input)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '')`,
    );
    const found: ChunkResult['fields'][] = [];
    let [done, writing] = [0, appendFile(output, '')];
    await transformChunks(
      { ...transformer, names: namesOf(fields), keepNames: options.settings.keepNames },
      chunksOf(input),
      (result, index) => {
        found[index] = result.fields;
        done += result.count;
        options.onProgress?.(done);
        writing = writing.then(() => appendFile(output, result.lines));
        return writing;
      },
    );
    await writing;
    const columns = [...groupBy(found.flat(), ({ name }) => name).values()].map(
      ([first]) => first as ChunkResult['fields'][number],
    );
    const types = [
      sql`"row": 'INTEGER', failure: 'VARCHAR'`,
      ...columns.map(({ key }) => sql`${identifier(key)}: 'VARCHAR'`),
    ];
    const results = sql`read_json(${readablePath(output)}, format = 'newline_delimited', compression = 'uncompressed', columns = {${join(types)}},
      maximum_object_size = ${LIMITS.transformerMegabytes * 1024 ** 2})`;
    // With no record left, the fields are still the ones that went in.
    const [shown, cells] = columns.length
      ? [columns, columns.map(({ key }) => identifier(key))]
      : [fields, fields.map(() => sql`CAST(NULL AS VARCHAR)`)];
    return await writePrepared(
      session,
      table,
      shown,
      sql`SELECT ${join(aliased(cells, 'c'))}, overflow, coalesce(r.failure, s.failure) AS failure, s.is_record AND r.failure IS NULL AS is_record
        FROM ${allRows(table)} s LEFT JOIN ${results} r USING ("row") ORDER BY "row"`,
    );
  } finally {
    await Promise.all([input, output].map((path) => rm(path, { force: true })));
  }
}

/** The table itself, if there is nothing to do to it. */
export async function prepareTable(
  session: Session,
  table: StagedTable,
  preparation: Preparation,
  options: PrepareOptions,
): Promise<StagedTable> {
  const { importer, transformer } = preparation;
  const { settings } = options;
  const cells = table.columns.map((column) => ({ ...column, cell: cellText(table, column, settings) }));
  const fields = renameFields(cells, renamesOf(preparation, settings.keepNames));
  if (transformer) return transformTable(session, table, fields, transformer, options);
  if (!importer) return table;
  return writePrepared(
    session,
    table,
    fields,
    sql`SELECT ${join(
      aliased(
        fields.map(({ cell }) => cell),
        'c',
      ),
    )}, overflow, failure, is_record FROM ${allRows(table)}`,
  );
}
