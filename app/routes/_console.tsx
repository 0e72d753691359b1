import type { ReactElement } from 'react';
import { Outlet } from 'react-router';
import { listWorkspaces } from '~/services/access/workspaces';
import { brainInfo } from '~/services/copilot/model-settings';
import type { ConsoleSession } from '../features/shell/session';
import { Shell } from '../features/shell/shell';
import { pageLoader } from '../server/handlers.server';

export { unlessOnlyViewChanged as shouldRevalidate } from '../ui/page-data';

export const loader = pageLoader(
  async (scope): Promise<ConsoleSession> => ({
    actor: scope.actor,
    brain: await brainInfo(scope),
    workspaces: await listWorkspaces(scope),
  }),
);

export default function Console(): ReactElement {
  return (
    <Shell>
      <Outlet />
    </Shell>
  );
}
