import type { PushOutcome } from '../model/destination';
import type { Access } from '../network/addresses';
import type { GraphAt } from '../query/graph';
import type { OnProgress } from '../run/load';
import type { Session } from '../run/session';

export interface Consignment extends Access {
  graph: GraphAt;
  version: number;
  /** The workspace's id, which marks what it has created there. */
  owner: string;
  /** Sends everything again, and may change what the vault was sent before. */
  isRebuild: boolean;
}

export interface Delivery extends Omit<PushOutcome, 'version'> {
  /** The store's tables that the next push will be compared with. */
  tableIds: string[];
}

export type Deliver<To> = (
  session: Session,
  to: To,
  consignment: Consignment,
  onProgress: OnProgress,
) => Promise<Delivery>;
