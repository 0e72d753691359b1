// Each request of a tab names the workspace that the tab shows, so that a switch in another cannot redirect a Save.
export const WORKSPACE_HEADER = 'Mapwright-Workspace';
/** For links, which cannot set a header. */
export const WORKSPACE_PARAMETER = 'workspace';

let shown: string | undefined;

export const workspaceHeaders = (): Record<string, string> => (shown ? { [WORKSPACE_HEADER]: shown } : {});

/** The router and the chat make their own requests, so it is done in `fetch`. Gives the function that ends it. */
export function stayIn(workspaceId: string): () => void {
  const plain = window.fetch;
  shown = workspaceId;
  window.fetch = (input, init) => {
    const request = new Request(input, init);
    request.headers.set(WORKSPACE_HEADER, workspaceId);
    return plain(request);
  };
  return () => {
    shown = undefined;
    window.fetch = plain;
  };
}

/** With a fresh page, so that nothing of the last workspace stays on it. */
export const reopen = (): void => location.assign('/');
