// Tells what is new since an earlier pull. A source is asked for all from the watermark on, its own instant included,
// since records with that very timestamp may have been written after the pull.
import { createHash } from 'node:crypto';
import type { Watermark } from '../model/connection';
import { Refusal } from '../model/refusal';
import { quoted } from '../model/wording';
import type { PulledRecord } from './origin';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
/** A time with no zone is at most this far ahead of UTC. */
const ZONE_MS = 14 * 3_600_000;
const CLOCK_ERROR_MS = 300_000;

const hashOf = (json: string): string => createHash('sha256').update(json).digest('base64').slice(0, 16);

export class News {
  /** Whether any record had the timestamp's field at all. */
  hasField = false;
  private readonly known: Set<string>;
  private readonly since: number;
  private readonly undated: string[] = [];
  private newest: { value?: string; rank: number; records: string[] };

  constructor(
    private readonly field: string,
    private readonly before: Watermark = { seen: [] },
    private readonly now = Date.now(),
  ) {
    this.known = new Set(before.seen);
    this.since = this.rankOf(before.value) ?? Number.NEGATIVE_INFINITY;
    this.newest = { value: before.value, rank: this.since, records: [] };
  }

  isNew({ json, timestamp }: PulledRecord): boolean {
    this.hasField ||= timestamp !== undefined;
    const rank = this.rankOf(timestamp);
    if (rank !== undefined && rank < this.since) return false;
    if (rank === undefined) this.undated.push(hashOf(json));
    else if (rank > this.newest.rank) this.newest = { value: timestamp as string, rank, records: [hashOf(json)] };
    else if (rank === this.newest.rank) this.newest.records.push(hashOf(json));
    return this.known.size === 0 || !this.known.has(hashOf(json));
  }

  get watermark(): Watermark {
    const { value, rank, records } = this.newest;
    return {
      value,
      seen: [...new Set([...(rank === this.since ? this.before.seen : []), ...records, ...this.undated])],
    };
  }

  /** Undefined for a blank, and for a time in the future, which would otherwise hide all changes until then. */
  private rankOf(timestamp: string | null | undefined): number | undefined {
    if (!timestamp || timestamp.endsWith('infinity')) return undefined;
    if (/^-?\d+(?:\.\d+)?$/.test(timestamp)) return Number(timestamp);
    const [, day, clock = '00:00', zone] = ISO_TIME.exec(timestamp) ?? [];
    const time = Date.parse(`${day}T${clock}${zone?.padEnd(zone.length > 1 ? 5 : 1, '0') ?? 'Z'}`);
    if (Number.isNaN(time))
      throw new Refusal(
        `A record’s ${quoted(this.field)} is neither an ISO 8601 time nor a number, so it cannot tell what is new.`,
      );
    return time > this.now + (zone ? CLOCK_ERROR_MS : ZONE_MS) ? undefined : time;
  }
}
