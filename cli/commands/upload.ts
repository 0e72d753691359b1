import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { PreparerChoice } from '../../engine/model/preparer';
import { Refusal } from '../../engine/model/refusal';
import { sideBySide } from '../../engine/model/side-by-side';
import { proposedTimeInName, snapshotTimeInName } from '../../engine/model/source';
import { counted } from '../../engine/model/wording';
import type { LoadDetail } from '../../services/loads/browse-loads';
import type { PreparerOffer } from '../../services/records/preparers';
import type { IncludedFile, UploadSummary } from '../../services/sources/browse-sources';
import { printJson } from '../print';
import { Remote } from '../remote';

const LONGEST_POLL_MS = 2_000;
const SENT_AT_ONCE = 4;

interface Options {
  url: string;
  source: string;
  date?: string;
  replace?: boolean;
  add?: boolean;
  load?: boolean | string;
  strict?: boolean;
  json?: boolean;
}

/** What the source's next file goes through, as the console would offer. */
async function usualPreparers(remote: Remote, source: string, fileIds: string[]): Promise<PreparerChoice> {
  return (await remote.call<PreparerOffer>('preparers/fitting', { method: 'POST', json: { source, fileIds } })).usual;
}

/** Leaves out what the source has for its date, so that the same command can be run again after a load that stopped. */
async function toBeAdded(
  remote: Remote,
  uploads: readonly UploadSummary[],
  snapshotTime: string | undefined,
  { source, replace }: Options,
): Promise<UploadSummary[]> {
  const timeOf = ({ name }: UploadSummary): string | undefined => snapshotTime ?? proposedTimeInName(name);
  const storedName = (one: UploadSummary): string | undefined =>
    one.twins.find((twin) => twin.source === source && !twin.isExcluded && twin.snapshotTime === timeOf(one))?.name;
  if (!replace) return uploads.filter((one) => storedName(one) === undefined);
  // Replacing excludes all that a date has, so its files are sent together, unless it has just those.
  const included = await remote.call<IncludedFile[]>('files', { searchParams: { source } });
  return [...Map.groupBy(uploads, timeOf)].flatMap(([time, parts]) => {
    const stored = included.filter((file) => file.snapshotTime === time).map(({ name }) => name);
    return isDeepStrictEqual(stored.sort(), parts.map(storedName).sort()) ? [] : parts;
  });
}

async function load(remote: Remote, { load: category, strict, json }: Options): Promise<void> {
  const { id } = await remote.call<{ id: string }>('loads', {
    method: 'POST',
    json: { category: category === true ? undefined : category },
  });
  let detail: LoadDetail;
  let wait = 50;
  do {
    await setTimeout(wait);
    wait = Math.min(wait * 1.2, LONGEST_POLL_MS);
    detail = await remote.call(`loads/${id}`);
  } while (detail.state === 'queued' || detail.state === 'running');
  const { failure, version, sameAs, report, currentNumber } = detail;
  const link = `${new URL(remote.origin).origin}/loads/${id}`;
  if (json) printJson(detail);
  for (const warning of report?.warnings ?? []) console.error(`warning: ${warning}`);
  if (!version && !sameAs)
    throw new Refusal(
      `The files are stored, but the load ${failure ? `stopped. ${failure.message}` : 'was cancelled.'}\n${link}`,
    );
  if (version?.state === 'held' || (sameAs && sameAs.number !== currentNumber))
    throw new Refusal(
      [`Version ${(version ?? sameAs)?.number} waits for approval.`, ...(version?.holds ?? []), link].join('\n'),
    );
  console.error(
    version
      ? `Version ${version.number}: ${counted(version.nodes, 'node')}, ${counted(version.edges, 'relationship')}, ${counted(version.rejects, 'reject')}`
      : `Nothing has changed since version ${sameAs?.number}.`,
  );
  const made = strict && sameAs ? (await remote.call<LoadDetail>(`loads/${sameAs.loadId}`)).version : version;
  if (strict && made?.rejects) process.exitCode = 1;
}

export async function upload(paths: string[], options: Options): Promise<void> {
  const remote = new Remote(options.url);
  const { source, date } = options;
  const snapshotTime = date === undefined ? undefined : snapshotTimeInName(date.replaceAll(':', ''));
  if (date !== undefined && !(snapshotTime && /^[\d-]{10}(?:T\d\d:?\d\d:?\d\dZ?)?$/.test(date)))
    throw new Refusal('Give the date as YYYY-MM-DD, or with a time in UTC as YYYY-MM-DDTHHMMSS.');
  const uploads = await sideBySide(paths, SENT_AT_ONCE, async (path) => {
    if (!(await stat(path).catch(() => undefined))?.isFile()) throw new Refusal(`There is no file ${path}.`, 'missing');
    return remote.sendFile<UploadSummary>('uploads', createReadStream(path), { name: basename(path), source });
  });
  const fresh = await toBeAdded(remote, uploads, snapshotTime ?? undefined, options);
  if (fresh.length) {
    const files = fresh.map(({ id }) => ({ id, snapshotTime }));
    const onSameDate = options.replace ? 'replace' : options.add ? 'add' : undefined;
    const json = {
      source,
      files,
      onSameDate,
      ...(await usualPreparers(
        remote,
        source,
        fresh.map(({ id }) => id),
      )),
    };
    await remote.call('files', { method: 'POST', json });
  }
  for (const one of uploads) {
    console.error(
      `${one.name}: ${fresh.includes(one) ? `${counted(one.rowCount, 'record')} → ${source}` : `in ${source} already`}`,
    );
    for (const warning of one.warnings) console.error(`warning: ${warning}`);
  }
  if (options.load) await load(remote, options);
}
