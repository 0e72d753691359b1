import { WORKSPACE_PARAMETER } from '../../ui/workspace';
import { useSession } from './session';
/** Makes the address of a download. Values other than text are written as JSON, as the API takes them. */
export function useApiLink(): (path: string, input?: object) => string {
  const { workspaceId } = useSession().actor;
  return (path, input) => {
    const fields = Object.entries({ ...input, [WORKSPACE_PARAMETER]: workspaceId }).filter(
      ([, value]) => value !== undefined,
    );
    return `/api/v1${path}?${new URLSearchParams(fields.map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]))}`;
  };
}
