import { useRef, useState } from 'react';
import type { UploadSummary } from '~/services/sources/browse-sources';
import { uploadFile } from './upload';

/** Under way until it has a summary or a problem. */
export interface Upload {
  key: number;
  name: string;
  percent: number;
  summary?: UploadSummary;
  problem?: string;
  /** Its layout was changed, and `summary` does not show that yet. */
  isUnsettled?: boolean;
}

export interface Uploads {
  uploads: Upload[];
  isBusy: boolean;
  add(files: readonly File[]): void;
  /** Adds a file that is on the server already. */
  adopt(summary: UploadSummary): void;
  replace(key: number, summary: UploadSummary | undefined): void;
  remove(key: number): void;
  clear(): void;
}

export function useUploads(initial?: UploadSummary, source?: string): Uploads {
  const lastKey = useRef(0);
  const done = (summary: UploadSummary): Upload => ({
    key: ++lastKey.current,
    name: summary.name,
    percent: 100,
    summary,
  });
  const [uploads, setUploads] = useState<Upload[]>(() => (initial ? [done(initial)] : []));
  return {
    uploads,
    isBusy: uploads.some(({ summary, problem, isUnsettled }) => isUnsettled || (!summary && !problem)),
    add(files) {
      for (const file of files) {
        const key = ++lastKey.current;
        const update = (change: Partial<Upload>): void =>
          setUploads((all) => all.map((upload) => (upload.key === key ? { ...upload, ...change } : upload)));
        setUploads((all) => [...all, { key, name: file.name, percent: 0 }]);
        uploadFile(file, (percent) => update({ percent }), source).then(
          (summary) => update({ summary }),
          (error: Error) => update({ problem: error.message }),
        );
      }
    },
    adopt(summary) {
      const upload = done(summary);
      setUploads((all) => [...all, upload]);
    },
    replace: (key, summary) =>
      setUploads((all) =>
        all.map((upload) =>
          upload.key === key ? { ...upload, summary: summary ?? upload.summary, isUnsettled: !summary } : upload,
        ),
      ),
    remove: (key) => setUploads((all) => all.filter((upload) => upload.key !== key)),
    clear: () => setUploads([]),
  };
}
