// Tells what is new since an earlier pull. A source is asked for all from the watermark on, its own instant included,
// and what it sends again is known by its hash.
import { createHash } from 'node:crypto';
import type { Watermark } from '../model/connection';
import { Refusal } from '../model/refusal';
import { quoted } from '../model/wording';
import type { PulledRecord } from './origin';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
/** For clocks that differ, and for writes that take a while to show. */
const MARGIN_MS = 600_000;
/** A time with no zone is at most this far behind UTC. */
const ZONE_MS = 12 * 3_600_000;
const DAY_MS = 86_400_000;

const hashOf = (json: string): string => createHash('sha256').update(json).digest('base64').slice(0, 16);

interface Stamp {
  rank: number;
  /** The last instant that it may stand for. */
  latest: number;
}

function readStamp(text: string, field: string): Stamp {
  if (/^-?\d+(?:\.\d+)?$/.test(text)) {
    const rank = Number(text);
    // A number of ten or thirteen digits is taken for Unix time, and any other for a counter.
    return { rank, latest: /^[12]\d{9}(?!\d)/.test(text) ? rank * 1000 : /^[12]\d{12}$/.test(text) ? rank : 0 };
  }
  const [, day, clock, zone] = ISO_TIME.exec(text) ?? [];
  const rank = Date.parse(`${day}T${clock ?? '00:00'}${zone?.padEnd(zone.length > 1 ? 5 : 1, '0') ?? 'Z'}`);
  if (Number.isNaN(rank))
    throw new Refusal(
      `A record’s ${quoted(field)} is neither an ISO 8601 time nor a number, so it cannot tell what is new.`,
    );
  return { rank, latest: rank + (zone ? 0 : ZONE_MS) + (clock ? 0 : DAY_MS) };
}

export class News {
  /** Whether any record had the timestamp's field at all. */
  hasField = false;
  private readonly known: Set<string>;
  private readonly since: number;
  /** Records that are blank, or too recent to move the watermark. */
  private readonly unsettled: string[] = [];
  private newest: { value?: string; rank: number; records: string[] };

  constructor(
    private readonly field: string,
    { value, seen }: Watermark = { seen: [] },
    private readonly startedAt = Date.now(),
  ) {
    this.known = new Set(seen);
    this.since = value === undefined ? Number.NEGATIVE_INFINITY : readStamp(value, field).rank;
    this.newest = { value, rank: this.since, records: [] };
  }

  isNew({ json, timestamp }: PulledRecord): boolean {
    this.hasField ||= timestamp !== undefined;
    const stamp = timestamp && !timestamp.endsWith('infinity') ? readStamp(timestamp, this.field) : undefined;
    if (stamp && stamp.rank < this.since) return false;
    // The watermark stays behind the pull's start, or it would pass an edit to a page that had been read already.
    if (!stamp || stamp.latest > this.startedAt - MARGIN_MS) this.unsettled.push(hashOf(json));
    else if (stamp.rank > this.newest.rank)
      this.newest = { value: timestamp as string, rank: stamp.rank, records: [hashOf(json)] };
    else if (stamp.rank === this.newest.rank) this.newest.records.push(hashOf(json));
    return this.known.size === 0 || !this.known.has(hashOf(json));
  }

  /** It knows each record only as it is now, so that a change back to an earlier state is news too. */
  get watermark(): Watermark {
    return { value: this.newest.value, seen: [...this.newest.records, ...this.unsettled] };
  }
}
