// The peer's side of the monthly job: dlt's SCD2 merge into DuckDB, fed its fastest way, as Arrow with a ready row hash.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { WORK_FOLDER } from './measure';
import { pythonWith } from './peers';

const SCRIPT = `
import json, sys, time, dlt, duckdb

@dlt.resource(write_disposition={"disposition": "merge", "strategy": "scd2", "row_version_column_name": "row_hash"})
def employees(path):
    yield duckdb.read_csv(path).set_alias("t").select("*, md5(CAST(t AS VARCHAR)) AS row_hash").to_arrow_table()

pipeline = dlt.pipeline("months", pipelines_dir="state", destination="duckdb", dataset_name="hr")
for path in sys.argv[1:]:
    start = time.perf_counter()
    pipeline.run(employees(path))
    seconds = time.perf_counter() - start
with pipeline.sql_client() as client:
    [(current, versions)] = client.execute_sql("SELECT count(*) FILTER (_dlt_valid_to IS NULL), count(*) FROM employees")
print(json.dumps({"seconds": seconds, "current": current, "versions": versions}))
`;

/** Merges the files in turn, and gives what the last one took in the running process. */
export function mergeWithDlt(files: readonly string[]): { seconds: number; current: number; versions: number } {
  const python = pythonWith('dlt', 'dlt[duckdb,parquet]==1.12.1');
  const cwd = join(WORK_FOLDER, 'dlt-run');
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);
  const env = { ...process.env, RUNTIME__DLTHUB_TELEMETRY: 'false', RUNTIME__LOG_LEVEL: 'ERROR', DLT_DATA_DIR: cwd };
  return JSON.parse(execFileSync(python, ['-c', SCRIPT, ...files], { cwd, env, encoding: 'utf8' }));
}
