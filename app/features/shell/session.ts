import { useRouteLoaderData } from 'react-router';
import { type Access, allows, type Grant } from '~/engine/model/grants';
import type { Actor } from '~/services/access/scope';
import type { WorkspaceRow } from '~/services/access/workspaces';
import type { BrainInfo } from '~/services/copilot/model-settings';

export interface ConsoleSession {
  actor: Actor;
  brain: BrainInfo;
  workspaces: WorkspaceRow[];
}

/** Who is signed in. `can` only decides what to show; the services decide what is allowed. */
export function useSession(): ConsoleSession & { can(grant: Grant, level: Access): boolean } {
  const session = useRouteLoaderData('routes/_console') as ConsoleSession;
  return { ...session, can: (grant, level) => allows(session.actor.grants, grant, level) };
}
