import { createContext } from 'react-router';
import type { Runtime } from '~/services/runtime/runtime';

/** What the HTTP server tells the routes of a request. */
export interface Visit {
  runtime: Runtime;
  nonce: string;
  /** The client's, as far as limits tell clients apart. */
  address: string;
}

export const VISIT = createContext<Visit>();
