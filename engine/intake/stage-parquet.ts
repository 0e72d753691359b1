import { rm } from 'node:fs/promises';
import { refuseColumns, refuseUnpacked } from '../model/limits';
import { Refusal } from '../model/refusal';
import type { StagedTable } from '../model/table';
import { readablePath, type Session } from '../run/session';
import { identifier, literal, type Sql, sql } from '../sql/sql';
import type { FileToStage } from './file-kind';
import { stageFields } from './stage-fields';

const DECIMAL_DIGITS = 38;

/** Parquet stores instants. pandas notes beside them which zone each column was in. */
async function zonesIn(session: Session, path: Sql): Promise<Map<string, string>> {
  const rows = await session.rows<{ name: string; zone: string }>(sql`
    SELECT note ->> 'field_name' AS name, note ->> '$.metadata.timezone' AS zone FROM (
      SELECT unnest(TRY(json_extract(decode(value), '$.columns[*]'))) AS note FROM parquet_kv_metadata(${path}) WHERE key = 'pandas')
    WHERE zone IN (SELECT name FROM pg_timezone_names())`);
  return new Map(rows.map(({ name, zone }) => [name, zone]));
}

/** The time on that zone's clocks with its offset, so that a date keeps its day. */
function inZone(instant: Sql, zone: string): Sql {
  const local = sql`timezone(${literal(zone)}, ${instant})`;
  const minutes = sql`CAST(round((epoch(${local}) - epoch(${instant})) / 60) AS INTEGER)`;
  return sql`CAST(${local} AS VARCHAR) || CASE WHEN ${minutes} < 0 THEN '-' ELSE '+' END || printf('%02d:%02d', abs(${minutes}) // 60, abs(${minutes}) % 60)`;
}

function asCell(value: Sql, type: string, zone?: string): Sql {
  if (zone && type === 'TIMESTAMP WITH TIME ZONE') return inZone(value, zone);
  if (/\]$|^(?:STRUCT|MAP|UNION)/.test(type)) return sql`CAST(to_json(${value}) AS VARCHAR)`;
  if (type === 'BLOB') return sql`coalesce(TRY(decode(${value})), hex(${value}))`;
  // Whole numbers are often stored as floats, and NaN is how those say "blank".
  return /^(?:FLOAT|DOUBLE)$/.test(type)
    ? sql`CASE WHEN NOT isnan(${value}) THEN regexp_replace(CAST(${value} AS VARCHAR), '\\.0$', '') END`
    : sql`CAST(${value} AS VARCHAR)`;
}

/** The positions of the columns that DuckDB would round, whose exact text is then at `outPath`. */
async function setWideDecimalsAside(session: Session, path: string, outPath: string): Promise<number[]> {
  const hasAny = await session.value<boolean>(
    sql`SELECT count(*) > 0 FROM parquet_schema(${readablePath(path)}) WHERE "precision" > ${DECIMAL_DIGITS}`,
  );
  return hasAny ? (await import('./wide-decimals')).writeWideDecimals(path, DECIMAL_DIGITS, outPath) : [];
}

export async function stageParquet(session: Session, file: FileToStage): Promise<StagedTable> {
  const path = readablePath(file.path);
  const stored = sql`read_parquet(${path}, hive_partitioning = false)`;
  const exactPath = session.store.scratchPath();
  try {
    const columns = await session.rows<{ column_name: string; column_type: string }>(sql`DESCRIBE FROM ${stored}`);
    refuseColumns(columns.length);
    refuseUnpacked(
      await session.value<number>(
        sql`SELECT CAST(coalesce(sum(total_uncompressed_size), 0) AS BIGINT) FROM parquet_metadata(${path})`,
      ),
    );
    const hasInstants = columns.some(({ column_type: type }) => type.endsWith('TIME ZONE'));
    const zones = hasInstants ? await zonesIn(session, path) : undefined;
    const wide = await setWideDecimalsAside(session, file.path, exactPath);
    const rows = wide.length
      ? sql`${stored} stored POSITIONAL JOIN read_ndjson_objects(${readablePath(exactPath)}, hive_partitioning = false) exact`
      : sql`${stored} stored`;
    const fields = columns.map(({ column_name: header, column_type: type }, index) => ({
      header,
      cell: wide.includes(index)
        ? sql`json_extract_string(exact.json, ${wide.indexOf(index)})`
        : asCell(sql`stored.${identifier(header)}`, type, zones?.get(header)),
      hasTypedFractions: /^(?:FLOAT|DOUBLE|DECIMAL)/.test(type),
    }));
    return await stageFields(session, file, { format: 'parquet', headerRow: 0 }, { fields, rows });
  } catch (error) {
    const isDamage =
      error instanceof Error &&
      /^(?:Invalid(?: Input)?|Not implemented) Error|Parquet|thrift/i.test(error.message) &&
      error.name !== 'Refusal';
    throw isDamage ? new Refusal('It is damaged or cut short, or uses a part of Parquet that cannot be read.') : error;
  } finally {
    await rm(exactPath, { force: true });
  }
}
