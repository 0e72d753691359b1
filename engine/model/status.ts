/** From best to worst. */
export const STATUSES = ['valid', 'stale', 'pending_review', 'invalid'] as const;
export type Status = (typeof STATUSES)[number];

export const STATUS_NAMES: Record<Status, string> = {
  valid: 'Valid',
  stale: 'Stale',
  pending_review: 'Pending review',
  invalid: 'Invalid',
};

export const statusWord = (status: Status): string => STATUS_NAMES[status].toLowerCase();

export interface Verdict {
  status: Status;
  reasons: string[];
}

export const worseOf = (a: Status, b: Status): Status => (STATUSES.indexOf(a) >= STATUSES.indexOf(b) ? a : b);

export const isReviewable = (status: Status): boolean => status === 'stale' || status === 'pending_review';

export interface Impact extends Verdict {
  kind: 'mapping' | 'rule';
  name: string;
  before: Status;
}
