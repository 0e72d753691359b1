import { readRows } from '../../engine/intake/preview';
import { profileTable } from '../../engine/intake/profile';
import { describeLayout } from '../../engine/model/layout';
import { counted } from '../../engine/model/wording';
import { printJson, printLines } from '../print';
import { openScratchEngine, stageLocalFile } from '../scratch-engine';

export async function inspect(
  file: string,
  options: { json?: boolean; rows?: boolean; sheet?: string },
): Promise<void> {
  const engine = await openScratchEngine();
  const table = await stageLocalFile(engine, file, { sheet: options.sheet });
  const { rowCount, rejectedRows, warnings, layout } = table;
  const profile = await engine.read((session) => profileTable(session, table, {}));
  const columns = profile.columns.map(({ header, name, type, samples }) => ({ header, name, type, samples }));
  const rows = options.rows
    ? (await engine.read((session) => readRows(session, table))).map(({ cells }) => cells)
    : undefined;
  if (options.json) return printJson({ columns, rowCount, rejectedRows, warnings, layout, rows });

  const width = Math.max(...columns.map(({ name }) => name.length));
  printLines([
    `${counted(rowCount, 'record')}, ${counted(rejectedRows, 'malformed row')}`,
    describeLayout(layout),
    ...warnings,
    '',
    ...columns.map(({ name, type, samples }) => `${name.padEnd(width)}  ${type.padEnd(7)}  ${samples.join(' | ')}`),
    ...(rows ? ['', ...rows.map((cells) => cells.join('\t'))] : []),
  ]);
}
