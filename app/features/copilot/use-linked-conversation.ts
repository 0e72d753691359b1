import { useEffect } from 'react';
import { notifyProblem, send } from '../../ui/commands';
import { useQuery } from '../../ui/page-data';
import { WORKSPACE_PARAMETER } from '../../ui/workspace';
import { useSession } from '../shell/session';
import { useCopilot } from './context';
/** Opens the conversation that the address names, as an outside assistant's link does. */
export function useLinkedConversation(): void {
  const { setOpen, refresh } = useCopilot();
  const { workspaceId } = useSession().actor;
  const [query, setQuery] = useQuery();
  const id = query.get('conversation');
  // biome-ignore lint/correctness/useExhaustiveDependencies: it acts once for each link
  useEffect(() => {
    if (!id) return;
    send('switchWorkspace', { id: workspaceId })
      .then(() => send('switchConversation', { id }))
      .then(() => {
        refresh();
        setOpen(true);
      }, notifyProblem)
      .finally(() => setQuery({ conversation: undefined, [WORKSPACE_PARAMETER]: undefined }, true));
  }, [id]);
}
