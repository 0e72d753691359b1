import type { Access } from '../network/addresses';

export interface PulledRecord {
  json: string;
  /** Null where it is blank, and undefined where the record has no such field. */
  timestamp?: string | null;
}

/** Gives a source's records in chunks: all, or at least those from `since` on. */
export type Origin<C> = (connection: C, access: Access, since?: string) => AsyncGenerator<PulledRecord[]>;
