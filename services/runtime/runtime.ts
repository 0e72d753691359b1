import type { Logger } from 'pino';
import type { ModelSettings } from '../../copilot/brain';
import type { Engine } from '../../engine/run/engine';
import type { Prisma, PrismaClient } from '../../prisma/generated/client';
import type { Auth } from './auth';
import type { OidcSettings } from './settings';
import type { Throttle } from './throttle';

/** The client, or a transaction. Inside a transaction only the transaction may be used. */
export type Db = Prisma.TransactionClient;

export interface EndedJob {
  kind: string;
  state: 'done' | 'failed' | 'cancelled';
  seconds: number;
}

export interface JobControl {
  /** The fields of a job that only this process may run. */
  keptHere(): { runnerId: string; leaseUntil: Date };
  /** Looks for work now. */
  wake(): void;
  /** Resolves once the job is no longer queued or running. */
  settled(jobId: string): Promise<void>;
  /** Ends the job's process, if it runs here. */
  abort(jobId: string): void;
  onEnded(listener: (ended: EndedJob) => void): void;
}

/** What a running server is made of. */
export interface Runtime {
  db: PrismaClient;
  /** Each workspace has a store of its own. */
  engineFor(workspaceId: string): Engine;
  /** The address that people use. */
  origin: string;
  oidc?: OidcSettings;
  throttle: Throttle;
  auth: Auth;
  jobs: JobControl;
  log: Logger;
  secret: string;
  packageRoot: string;
  /** Used by a workspace that has set no model of its own. */
  defaultModel?: ModelSettings;
  /** Creates the first administrator, while there is none. */
  setupToken: string;
}
