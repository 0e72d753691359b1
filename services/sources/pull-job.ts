import { basisOf, type Connection, layoutOf } from '../../engine/model/connection';
import { sameDocument } from '../../engine/model/document';
import { layoutSettingsIn } from '../../engine/model/layout';
import { Refusal } from '../../engine/model/refusal';
import type { PullTask } from '../../engine/pull/pull';
import { type Author, audit, orMissing } from '../access/scope';
import { type JobHandler, UNFINISHED } from '../jobs/job';
import { preparationFor } from '../records/preparers';
import type { Db } from '../runtime/runtime';
import { readSecret } from '../secrets';
import { storedFile } from './files';
import { placeFile, thisSecond } from './place-files';
import { readSource, type StoredSource } from './read-sources';

export interface PullOutcome {
  /** How many records it stored. With none, there is no batch. */
  records: number;
}

async function lastWatermark(db: Db, sourceId: string, connection: Connection): Promise<PullTask['earlier']> {
  const found = await db.watermark.findFirst({
    where: { basis: basisOf(connection), placement: { isExcluded: false, batch: { sourceId } } },
    include: { placement: { include: { file: true } } },
    orderBy: { placement: { file: { createdAt: 'desc' } } },
  });
  if (!found) return undefined;
  const { columns } = storedFile(found.placement.file).table;
  return { ...JSON.parse(found.document), keys: columns.map(({ header, fullHeader }) => fullHeader ?? header) };
}

/** A form leaves out the groups that were skipped, so `name` must not be the head's in one pull and the spouse's in the next. */
function headersSoFar(source: StoredSource | undefined, connection: Connection): PullTask['earlierHeaders'] {
  const alike = (source?.files ?? []).filter(({ staged }) =>
    sameDocument(staged.stated, layoutSettingsIn(layoutOf(connection))),
  );
  const columns = alike.flatMap(({ staged }) => staged.columns);
  return [...new Map(columns.map(({ header, fullHeader = header }) => [fullHeader, header]))];
}

/** Each pull is a batch of its own, even when two start in one second. */
async function freeSecond(tx: Db, sourceId: string, wanted: string): Promise<string> {
  const time = new Date(wanted);
  while (await tx.batch.count({ where: { sourceId, snapshotTime: time } }))
    time.setUTCSeconds(time.getUTCSeconds() + 1);
  return time.toISOString();
}

/** Gives a `PullOutcome` as JSON. */
export const pullJob =
  (key: string, allowed: string[]): JobHandler =>
  async ({ workspaceId, subjectId, input }, db, runTask) => {
    const author: Author = JSON.parse(input);
    const id = subjectId ?? '';
    const row = await db.source.findUniqueOrThrow({ where: { id } });
    const connection: Connection = JSON.parse(orMissing(row.connection, 'connection'));
    const earlier = await lastWatermark(db, id, connection);
    const startedAt = thisSecond();
    const secret = await readSecret(key, row.secret);
    const earlierHeaders = headersSoFar(await readSource(db, { workspaceId, id }), connection);
    const pulled = await runTask({ kind: 'pull', connection, secret, allowed, earlier, earlierHeaders });

    const { name, settings, files, usual } = orMissing(await readSource(db, { workspaceId, id }), 'source');
    const newest = files.at(-1);
    const outcome = (records: number): string => JSON.stringify({ records } satisfies PullOutcome);
    const isSame =
      newest?.hash === pulled?.hash && JSON.stringify(newest?.staged.columns) === JSON.stringify(pulled?.table.columns);
    if (!pulled || (isSame && !pulled.watermark)) return async () => outcome(0);
    const { hash, bytes, table: staged, watermark } = pulled;
    const preparation = await preparationFor(db, workspaceId, usual.preparedWith);
    const { table } =
      preparation.importer || preparation.transformer
        ? await runTask({ kind: 'prepare', table: staged, preparation, settings: { ...settings, ...staged.stated } })
        : pulled;

    return async (tx) => {
      const now = await tx.source.findUniqueOrThrow({ where: { id } });
      if (
        now.connection !== row.connection ||
        JSON.stringify(await lastWatermark(tx, id, connection)) !== JSON.stringify(earlier)
      )
        throw new Refusal('The connection or its files changed while this ran, so nothing was stored. Pull again.');
      const time = await freeSecond(tx, id, startedAt);
      const fileName = `${time.slice(0, 19).replaceAll(':', '')} ${name}.json`;
      const file = await tx.file.create({
        data: { workspaceId, name: fileName, hash, bytes, table: JSON.stringify(staged), uploaderId: author.userId },
      });
      const placementId = await placeFile(tx, author, id, { ...storedFile(file), table }, time, usual.preparedWith);
      if (watermark) {
        const data = {
          placementId,
          basis: basisOf(connection),
          isPartial: earlier !== undefined,
          document: JSON.stringify(watermark),
        };
        await tx.watermark.upsert({ where: { placementId }, create: data, update: data });
      }
      return outcome(staged.rowCount);
    };
  };

/** A pull that is under way serves for this one too. Only the latest pull of a source is kept. */
export async function queuePull(
  tx: Db,
  { workspaceId, userId, name }: Author,
  source: { id: string; name: string },
): Promise<void> {
  const job = { workspaceId, kind: 'pull', subjectId: source.id };
  if (await tx.job.count({ where: { ...job, state: { in: UNFINISHED } } })) return;
  const author: Author = { workspaceId, userId, name };
  await tx.job.deleteMany({ where: job });
  await tx.job.create({ data: { ...job, author: name, input: JSON.stringify(author) } });
  await audit(tx, author, 'source.pull', source.name);
}
