// JSON: an array of objects, one object after another, or an object around one such array, as APIs send.
import { createReadStream, createWriteStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import iconv from 'iconv-lite';
import { LIMITS, refuseColumns } from '../model/limits';
import { Refusal } from '../model/refusal';
import type { StagedTable } from '../model/table';
import { listed, quoted } from '../model/wording';
import { readablePath, type Session } from '../run/session';
import { literal, literals, type Sql, sql } from '../sql/sql';
import { encodingOf, UTF8 } from './encoding';
import { JSON_TOKEN } from './fields';
import type { FileToStage } from './file-kind';
import { type RecordList, recordLists } from './record-lists';
import { scanBytes } from './scan-bytes';
import { stageFields } from './stage-fields';

/** A parser would write these another way: trailing zeros, exponents, and more digits than a double has. */
const RESPELLED = String.raw`[:,\[]\s*-?(?:\d+\.\d*0\b|[\d.]+[eE]|[\d.]{16}|0\.0{6})`;

const pointerTo = (key: string): string => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;

/** Control characters mark the numbers, since a replacement cannot depend on which group matched. No JSON holds one. */
const withNumbersQuoted = (json: Sql): Sql =>
  sql`translate(replace(regexp_replace(CAST(${json} AS VARCHAR), ${literal(JSON_TOKEN)}, ${literal('\\1\x01\\2\x02')}, 'g'), ${literal('\x01\x02')}, ''), ${literal('\x01\x02')}, '""')`;

function isTooDeep(json: Sql): Sql {
  const brackets = sql`regexp_replace(${json}, ${literal(String.raw`"(?:[^"\\]|\\.)*"|[^\[\]{}"]+`)}, '', 'g')`;
  const steps = sql`list_transform(string_split(${brackets}, ''), lambda mark: CASE WHEN mark IN ('[', '{') THEN 1 ELSE -1 END)`;
  return sql`CASE WHEN strlen(${json}) > ${LIMITS.nesting} AND regexp_matches(${json}, ${literal(String.raw`(?s)^(?:[^\[{]*[\[{]){${LIMITS.nesting + 1}}`)})
    THEN list_reduce(${steps}, lambda depth, step: CASE WHEN depth > ${LIMITS.nesting} THEN depth ELSE depth + step END) > ${LIMITS.nesting} ELSE FALSE END`;
}

/** The one array of records in a file that is one object. Without one, that object is itself a record. */
async function wrappedList(session: Session, values: Sql): Promise<RecordList | undefined> {
  const [only, another] = await session.rows<{ json: string }>(
    sql`SELECT CAST(json AS VARCHAR) AS json FROM ${values} LIMIT 2`,
  );
  if (!only || another) return undefined;
  const lists = recordLists(JSON.parse(only.json)).filter(
    ({ isUsual, keys, value }) => isUsual || (keys.length === 1 && value.length),
  );
  if (lists.length > 1)
    throw new Refusal(
      `It has several lists of records, ${listed(
        lists.map(({ path }) => quoted(path)),
        2,
      )}. Save one of them as a file of its own.`,
    );
  return lists[0];
}

async function stageUtf8(
  session: Session,
  file: FileToStage,
  isArray: boolean,
  encoding: string,
): Promise<StagedTable> {
  const mayWrap = !isArray && (await stat(file.path)).size <= LIMITS.wrappedJsonBytes;
  // Each thread holds buffers of several times this. Escapes make a record's JSON longer than its cells.
  const longestValue = mayWrap ? LIMITS.wrappedJsonBytes : LIMITS.rowBytes * 3;
  const values = sql`(SELECT json, CASE WHEN regexp_matches(json, ${literal(RESPELLED)}) THEN ${withNumbersQuoted(sql`json`)} END AS exact
    FROM read_json_objects(${readablePath(file.path)}, format = ${literal(isArray ? 'array' : 'unstructured')}, compression = 'uncompressed',
      hive_partitioning = false, maximum_object_size = ${longestValue}))`;
  const list = mayWrap && !/\.(?:jsonl|ndjson)$/i.test(file.name) ? await wrappedList(session, values) : undefined;
  const within = (json: Sql): Sql =>
    sql`unnest(from_json(json_extract(${json}, ${literal(list?.keys.map(pointerTo).join('') ?? '')}), '["JSON"]'))`;
  const records =
    list === undefined
      ? values
      : sql`(SELECT ${within(sql`json`)} AS json, ${within(sql`exact`)} AS exact FROM ${values})`;

  const keys = await session.rows<{ header: string; isFraction: boolean; isDeep: boolean }>(sql`
    SELECT header, bool_or(type = 'DOUBLE') AS "isFraction", bool_or(deep) AS "isDeep" FROM (
      SELECT record, deep, unnest(keys) AS header, unnest(types) AS type, unnest(range(len(keys))) AS position FROM (
        SELECT row_number() OVER () AS record, json_keys(json) AS keys, json_type(json, '$.*') AS types, ${isTooDeep(sql`json`)} AS deep FROM ${records}))
    GROUP BY header ORDER BY min(record * ${LIMITS.rowBytes} + position) LIMIT ${LIMITS.columns * 10}`);
  if (keys.length === 0) throw new Refusal('It has no records: JSON must hold objects, in an array or one a line.');
  if (keys.some(({ isDeep }) => isDeep))
    throw new Refusal(`It is nested more than ${LIMITS.nesting} levels deep.`, 'too_large');
  refuseColumns(keys.length);

  const pointers = sql`[${literals(keys.map(({ header }) => pointerTo(header)))}]`;
  const rows = sql`(SELECT json, json_extract_string(json, ${pointers}) AS cells, json_extract_string(exact, ${pointers}) AS digits FROM ${records})`;
  const table = await stageFields(
    session,
    file,
    { format: 'json', encoding, headerRow: 0 },
    {
      rows,
      fields: keys.map(({ header, isFraction }, index) => {
        const [cell, digits] = [sql`cells[${index + 1}]`, sql`digits[${index + 1}]`];
        return {
          header,
          hasTypedFractions: isFraction,
          cell: isFraction
            ? sql`CASE WHEN ${cell}[1] IN ('[', '{') THEN ${cell} ELSE coalesce(${digits}, ${cell}) END`
            : cell,
        };
      }),
      overflow: sql`CASE WHEN NOT prefix(json, '{') AND json <> 'null' THEN left(json, 2000) END`,
    },
  );
  return list === undefined ? table : { ...table, warnings: [`The records are those under ${quoted(list.path)}.`] };
}

export async function stageJson(session: Session, file: FileToStage): Promise<StagedTable> {
  const bytes = await scanBytes(file.path, []);
  const encoding = encodingOf(bytes, file.settings.encoding);
  const isArray = iconv.decode(bytes.head, encoding).trimStart().startsWith('[');
  // DuckDB takes no byte-order mark.
  const copy = encoding === UTF8 && bytes.head[0] !== 0xef ? undefined : session.store.scratchPath();
  try {
    if (copy) await pipeline(createReadStream(file.path), iconv.decodeStream(encoding), createWriteStream(copy));
    return await stageUtf8(session, { ...file, path: copy ?? file.path }, isArray, encoding);
  } catch (error) {
    const { message } = error as Error;
    if (message.includes('maximum_object_size'))
      throw new Refusal(
        `One value in it is too long. A record may have ${LIMITS.rowBytes / 1e6} MB, and an object around all records ${LIMITS.wrappedJsonBytes / 1e6} MB; save more as an array, or one a line.`,
        'too_large',
      );
    const [, place, cause] =
      /^Invalid Input Error: (?:Malformed JSON.*in record\/value (\d+): (.*?)\. ?(?:\n|$))?/s.exec(message) ?? [
        undefined,
      ];
    throw message.startsWith('Invalid Input Error') || error instanceof SyntaxError
      ? new Refusal(`It is not valid JSON${place ? `, near record ${Math.max(Number(place) - 1, 1)}: ${cause}` : ''}.`)
      : error;
  } finally {
    if (copy) await rm(copy, { force: true });
  }
}
