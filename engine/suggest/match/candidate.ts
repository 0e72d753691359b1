export interface Candidate {
  owner: string;
  property: string;
  /** From 0 to 1. */
  score: number;
  /** It never quotes a cell, so it may go to a model, or to someone who may not read data. */
  reason: string;
}

export const targetName = ({ owner, property }: Pick<Candidate, 'owner' | 'property'>): string =>
  `${owner}.${property}`;
