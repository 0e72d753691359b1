import type { Logger } from 'pino';
import type { ModelSettings } from '../../copilot/brain';
import type { Engine } from '../../engine/run/engine';
import type { Prisma, PrismaClient } from '../../prisma/generated/client';
import type { Auth } from './auth';

/** The client, or a transaction. Inside a transaction only the transaction may be used. */
export type Db = Prisma.TransactionClient;

export interface JobControl {
  /** Looks for work now. */
  wake(): void;
  /** Resolves once the job is no longer queued or running here. */
  settled(jobId: string): Promise<void>;
  /** Ends the job's process, if it runs here. */
  abort(jobId: string): void;
}

/** What a running server is made of. */
export interface Runtime {
  db: PrismaClient;
  engine: Engine;
  auth: Auth;
  jobs: JobControl;
  log: Logger;
  secret: string;
  packageRoot: string;
  /** Used by a workspace that has set no model of its own. */
  defaultModel?: ModelSettings;
  /** Creates the first administrator. Undefined once there is one. */
  setupToken?: string;
}
