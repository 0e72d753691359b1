import { LIMITS, tooLarge } from '~/engine/model/limits';
import type { UploadSummary } from '~/services/sources/browse-sources';
import { refusalIn, unreachable } from './commands';
import { workspaceHeaders } from './workspace';

/** Sends a file and waits for the answer. Uses XMLHttpRequest, because fetch reports no progress. */
export function sendFile<Result>(path: string, file: File, onProgress?: (percent: number) => void): Promise<Result> {
  if (file.size > LIMITS.fileBytes) return Promise.reject(tooLarge(file.name));
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => onProgress?.((100 * loaded) / (total || 1));
    request.onload = () =>
      request.status === 200 ? resolve(JSON.parse(request.responseText)) : reject(refusalIn(request.responseText));
    request.onerror = () => reject(unreachable());
    request.open('POST', `/api/v1${path}`);
    for (const header of Object.entries({ 'Content-Type': 'application/octet-stream', ...workspaceHeaders() }))
      request.setRequestHeader(...header);
    request.send(file);
  });
}

export const uploadFile = (file: File, onProgress?: (percent: number) => void, source = ''): Promise<UploadSummary> =>
  sendFile(`/uploads?${new URLSearchParams({ name: file.name, source })}`, file, onProgress);
