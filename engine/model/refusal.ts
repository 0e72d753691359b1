/** A source setting that the cells cannot settle, with real values to show beside the question. */
export interface Question {
  source: string;
  file: string;
  column: string;
  setting: 'dateOrder' | 'decimal';
  examples: string[];
}

/** The message of a `bad_cell` quotes the cell, so it is data. */
export type RefusalKind =
  | 'invalid'
  | 'bad_cell'
  | 'stale'
  | 'missing'
  | 'signed_out'
  | 'forbidden'
  | 'too_large'
  | 'too_many'
  | 'disk_full'
  | 'unavailable';

/** A mistake that a person can mend. Its message is shown as it is; any other error is a fault of ours. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    message: string,
    readonly kind: RefusalKind = 'invalid',
    readonly question?: Question,
  ) {
    super(message);
  }
}

/** By name, because the command and the web app are separate bundles with a class each. */
export const isRefusal = (error: unknown): error is Refusal => error instanceof Error && error.name === 'Refusal';

/** Node, SQLite and DuckDB each say in their own way that the disk is full. */
export function asRefusal(error: unknown): Refusal | undefined {
  if (isRefusal(error)) return error;
  return error instanceof Error && /ENOSPC|EDQUOT|SQLITE_FULL|disk is full|No space left on device/.test(error.message)
    ? new Refusal('The disk is full, so nothing was stored. Free some space, and try again.', 'disk_full')
    : undefined;
}
