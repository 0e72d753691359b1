// Writes a source's records to a JSON file, which is then staged and kept as any upload is.

import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { FileToStage } from '../intake/file-kind';
import { stageFile } from '../intake/stage';
import { type Connection, layoutOf, type Watermark } from '../model/connection';
import { LIMITS } from '../model/limits';
import { Refusal } from '../model/refusal';
import type { StagedTable } from '../model/table';
import { quoted } from '../model/wording';
import type { Access } from '../network/addresses';
import type { OnProgress } from '../run/load';
import type { Session } from '../run/session';
import { originalKey } from '../run/store';
import { readApi } from './api';
import { News } from './news';
import { readDatabase } from './postgres';

const PROGRESS_MS = 500;

export interface PullTask extends Access, Pick<FileToStage, 'earlierHeaders'> {
  kind: 'pull';
  connection: Connection;
  /** Where the last pull ended, and the keys that its file had. */
  earlier?: Watermark & { keys: string[] };
}

export interface Pulled {
  hash: string;
  bytes: number;
  table: StagedTable;
  watermark?: Watermark;
}

/** APIs leave out blank fields, so a few new records may lack a key that mappings read. The first is given them all. */
function withKeys(json: string, keys: readonly string[]): string {
  const own = new Set(Object.keys(JSON.parse(json)));
  const blanks = keys.filter((key) => !own.has(key)).map((key) => `${JSON.stringify(key)}:null`);
  return blanks.length ? `${json.slice(0, -1)}${own.size ? ',' : ''}${blanks.join()}}` : json;
}

/** Undefined if there is no record, or no new one. */
export async function pull(session: Session, task: PullTask, onProgress: OnProgress): Promise<Pulled | undefined> {
  const { connection, earlier } = task;
  const { timestampField } = connection;
  const news = timestampField ? new News(timestampField, earlier) : undefined;
  const chunks =
    connection.kind === 'api'
      ? readApi(connection, task, earlier?.value)
      : readDatabase(connection, task, earlier?.value);
  const keys = connection.kind === 'api' ? (earlier?.keys ?? []) : [];
  const [path, hash] = [session.store.scratchPath(), createHash('sha256')];
  let [bytes, count, reportedAt] = [0, 0, 0];
  const counted = (text: string): Buffer => {
    const buffer = Buffer.from(text);
    bytes += buffer.length;
    if (bytes > LIMITS.fileBytes)
      throw new Refusal(
        `A pull brings at most ${LIMITS.fileBytes / 1024 ** 3} GB. Ask for fewer records or columns.`,
        'too_large',
      );
    hash.update(buffer);
    return buffer;
  };

  await pipeline(async function* () {
    for await (const records of chunks) {
      const lines = records.filter((record) => news?.isNew(record) ?? true).map(({ json }) => json);
      if (lines.length === 0) continue;
      if (count === 0) lines[0] = withKeys(lines[0] as string, keys);
      yield counted(`${count ? ',' : '['}\n${lines.join(',\n')}`);
      count += lines.length;
      if (Date.now() < reportedAt + PROGRESS_MS) continue;
      reportedAt = Date.now();
      onProgress({ step: 'Fetching', done: count, total: 0 });
    }
    yield counted('\n]\n');
  }, createWriteStream(path));
  if (count === 0) return undefined;
  if (news && !news.hasField && !earlier) throw new Refusal(`No record has the field ${quoted(timestampField)}.`);

  onProgress({ step: 'Reading', done: count, total: 0 });
  const identity = hash.digest('hex');
  const table = await stageFile(session, {
    path,
    name: 'What was pulled',
    identity,
    earlierHeaders: task.earlierHeaders,
    settings: layoutOf(connection),
  });
  await session.store.keep(path, originalKey(identity));
  return { hash: identity, bytes, table, watermark: news?.watermark };
}
