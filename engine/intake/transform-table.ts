import { createReadStream } from 'node:fs';
import { appendFile, rm, writeFile } from 'node:fs/promises';
import { distinct, distinctBy } from '../model/collections';
import type { Preparation } from '../model/importer';
import { LIMITS } from '../model/limits';
import { named, namesOf } from '../model/ontology';
import type { SourceSettings } from '../model/source';
import type { StagedTable, TableColumn } from '../model/table';
import { readablePath, type Session } from '../run/session';
import { trimmedIfPadded } from '../sql/cell';
import { aliased, join, literal, numbered, type Sql, sql } from '../sql/sql';
import { allRows } from '../sql/staged';
import { namedFields } from './fields';
import { type PreparedColumn, refuseFields, writePrepared } from './prepared-table';
import { itemsOf, lineOf, NO_DELIMITER } from './record-lines';
import { type Chunk, transformChunks } from './transform';

const CHUNK_BYTES = 512 * 1024;
const LONGEST_MESSAGE = 300;
const LONGEST_OVERFLOW = 100_000;
/** In a result's line, after what is passed on and the shape. */
const FIRST_VALUE = 3;

export interface PrepareOptions {
  settings: SourceSettings;
  onProgress?(done: number): void;
}

async function* chunksOf(path: string): AsyncGenerator<Chunk> {
  let carried = '';
  for await (const piece of createReadStream(path, { encoding: 'utf8', highWaterMark: CHUNK_BYTES })) {
    const end = piece.lastIndexOf('\n');
    if (end >= 0) yield carried + piece.slice(0, end);
    carried = end >= 0 ? piece.slice(end + 1) : carried + piece;
  }
}

/** The union of the results' fields, and the SQL for where a line's `items` have each of them. */
function layOut(shapesOfChunks: readonly string[][][], keepNames?: boolean): { columns: TableColumn[]; places: Sql } {
  const shapes = distinct(shapesOfChunks.flat().map((keys) => JSON.stringify(keys)));
  const fields = shapes.map((shape) => namedFields(JSON.parse(shape), keepNames));
  const columns = distinctBy(fields.flat(), ({ name }) => name);
  refuseFields(columns.length);
  const layouts = fields.map((own) => {
    const places = new Map(own.map(({ name }, index) => [name, FIRST_VALUE + index]));
    return columns.map(({ name }) => places.get(name) ?? null);
  });
  const numbers = new Map(shapes.map((shape, index) => [shape, index + 1]));
  const byChunk = shapesOfChunks.map((own) => own.map((keys) => numbers.get(JSON.stringify(keys))));
  // Constants rather than a join, which would lose the rows' order.
  const constant = (lists: unknown[][]): Sql => sql`from_json(${literal(JSON.stringify(lists))}, '[["INTEGER"]]')`;
  const idPart = (part: number): Sql => sql`TRY_CAST(split_part(items[2], '.', ${part}) AS INTEGER) + 1`;
  return { columns, places: sql`${constant(layouts)}[${constant(byChunk)}[${idPart(1)}][${idPart(2)}]]` };
}

/** The rows of a prepared table, from the results' lines. */
function readResults(path: string, places: Sql, width: number): Sql {
  const longest = LIMITS.rowBytes * 4;
  const lines = sql`read_csv(${readablePath(path)}, auto_detect = false, header = false, compression = 'none', quote = '', escape = '',
    new_line = '\\n', delim = ${literal(NO_DELIMITER)}, columns = {line: 'VARCHAR'}, max_line_size = ${longest}, buffer_size = ${longest})`;
  const raw = numbered('raw', width);
  const placed = sql`SELECT ${join(
    aliased(
      raw.map((_, index) => sql`items[places[${index + 1}]]`),
      'raw',
    ),
  )}, nullif(items[1], '') AS passed,
      CASE WHEN items[2] = '' THEN coalesce(nullif(left(items[${FIRST_VALUE}], ${LONGEST_MESSAGE}), ''), 'It threw.') END AS thrown
    FROM (SELECT items, ${places} AS places FROM (SELECT ${itemsOf(sql`line`)} AS items FROM ${lines}))`;
  return sql`SELECT ${join(
    aliased(
      numbered('text', width).map((text) => sql`nullif(${text}, '')`),
      'c',
    ),
  )}, passed ->> 'overflow' AS overflow,
      CASE WHEN passed IS NULL THEN thrown ELSE passed ->> 'failure' END AS failure, thrown IS NULL AS is_record
    FROM (SELECT passed, thrown, ${join(aliased(raw.map(trimmedIfPadded), 'text'))} FROM (${placed}))`;
}

export async function transformTable(
  session: Session,
  table: StagedTable,
  fields: readonly (PreparedColumn & { cell: Sql })[],
  transformer: NonNullable<Preparation['transformer']>,
  { settings, onProgress }: PrepareOptions,
): Promise<StagedTable> {
  const [input, output] = [session.store.scratchPath(), session.store.scratchPath()];
  try {
    // Every row goes through, so that each keeps its place.
    const line = sql`CASE WHEN is_record THEN ${lineOf([sql`''`, ...fields.map(({ cell }) => sql`coalesce(${cell}, '')`)])}
      ELSE CAST(json_object('overflow', left(overflow, ${LONGEST_OVERFLOW}), 'failure', failure) AS VARCHAR) END`;
    await session.run(
      sql`COPY (SELECT ${line} FROM ${allRows(table)}) TO ${literal(input)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '')`,
    );
    const shapes: string[][][] = [];
    const fractional = new Set<string>();
    let done = 0;
    await writeFile(output, '');
    await transformChunks({ ...transformer, names: namesOf(fields) }, chunksOf(input), (result) => {
      shapes.push(result.shapes);
      for (const key of result.fractional) fractional.add(key);
      done += result.count;
      onProgress?.(Math.min(done, table.rowCount));
      return appendFile(output, result.lines);
    });
    const { columns, places } = layOut(shapes, settings.keepNames);
    // A field that passes through keeps its header, which melting reads.
    const described = columns.map((column) => ({
      ...column,
      ...named(fields, column.header),
      name: column.name,
      ...(fractional.has(column.header) && { hasTypedFractions: true }),
    }));
    // With no record left, the fields are still the ones that went in.
    const shown = columns.length ? described : fields;
    return await writePrepared(session, table, shown, readResults(output, places, shown.length));
  } finally {
    await Promise.all([input, output].map((path) => rm(path, { force: true })));
  }
}
