/** A source setting that the cells cannot settle, with real values to show beside the question. */
export interface Question {
  source: string;
  file: string;
  column: string;
  setting: 'dateOrder' | 'decimal';
  examples: string[];
}

/** The message of a `bad_cell` quotes the cell, so it is data. */
export type RefusalKind = 'invalid' | 'bad_cell' | 'stale' | 'missing' | 'forbidden' | 'too_large';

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
