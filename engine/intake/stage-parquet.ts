import { refuseColumns, refuseUnpacked } from '../model/limits';
import { Refusal } from '../model/refusal';
import type { StagedTable } from '../model/table';
import { listed, quoted } from '../model/wording';
import { readablePath, type Session } from '../run/session';
import { identifier, literal, type Sql, sql } from '../sql/sql';
import type { FileToStage } from './file-kind';
import { stageFields } from './stage-fields';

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

/** DuckDB reads a decimal of over 38 digits as a double. */
async function roundingWarnings(session: Session, path: Sql): Promise<string[]> {
  const wide = await session.rows<{ name: string }>(
    sql`SELECT name FROM parquet_schema(${path}) WHERE "precision" > 38`,
  );
  return wide.length
    ? [
        `Rounded ${listed(wide.map(({ name }) => quoted(name)))} to about 15 digits, as a decimal of over 38 digits cannot be read exactly. Export it as text to keep them all.`,
      ]
    : [];
}

export async function stageParquet(session: Session, file: FileToStage): Promise<StagedTable> {
  const path = readablePath(file.path);
  const rows = sql`read_parquet(${path}, hive_partitioning = false)`;
  try {
    const columns = await session.rows<{ column_name: string; column_type: string }>(sql`DESCRIBE FROM ${rows}`);
    refuseColumns(columns.length);
    refuseUnpacked(
      await session.value<number>(
        sql`SELECT CAST(coalesce(sum(total_uncompressed_size), 0) AS BIGINT) FROM parquet_metadata(${path})`,
      ),
    );
    const hasInstants = columns.some(({ column_type: type }) => type.endsWith('TIME ZONE'));
    const zones = hasInstants ? await zonesIn(session, path) : undefined;
    const fields = columns.map(({ column_name: header, column_type: type }) => ({
      header,
      cell: asCell(identifier(header), type, zones?.get(header)),
      hasTypedFractions: /^(?:FLOAT|DOUBLE|DECIMAL)/.test(type),
    }));
    const table = await stageFields(session, file, { format: 'parquet', headerRow: 0 }, { fields, rows });
    return { ...table, warnings: await roundingWarnings(session, path) };
  } catch (error) {
    const isDamage =
      error instanceof Error &&
      /^(?:Invalid(?: Input)?|Not implemented) Error|Parquet|thrift/i.test(error.message) &&
      error.name !== 'Refusal';
    throw isDamage ? new Refusal('It is damaged or cut short, or uses a part of Parquet that cannot be read.') : error;
  }
}
