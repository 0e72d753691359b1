import { LIMITS, tooLarge } from '~/engine/model/limits';
import type { UploadSummary } from '~/services/sources/browse-sources';
import { refusalIn, unreachable } from './commands';

/** Sends a file and waits until the server has read it. Uses XMLHttpRequest, because fetch reports no progress. */
export function uploadFile(file: File, onProgress?: (percent: number) => void, source = ''): Promise<UploadSummary> {
  if (file.size > LIMITS.fileBytes) return Promise.reject(tooLarge(file.name));
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => onProgress?.((100 * loaded) / (total || 1));
    request.onload = () =>
      request.status === 200 ? resolve(JSON.parse(request.responseText)) : reject(refusalIn(request.responseText));
    request.onerror = () => reject(unreachable());
    request.open('POST', `/uploads?${new URLSearchParams({ name: file.name, source })}`);
    request.setRequestHeader('Content-Type', 'application/octet-stream');
    request.send(file);
  });
}
