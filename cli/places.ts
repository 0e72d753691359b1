import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';

/** The bundle's chunks are in `build/cli`. */
export const PACKAGE_ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const dataFolderOf = ({ data }: { data?: string }): string =>
  resolve(data ?? envPaths('mapwright', { suffix: '' }).data);
