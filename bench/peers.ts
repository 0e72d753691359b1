// Installs the peers that the benchmark races, each into a folder of its own.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WORK_FOLDER } from './measure';

function installed(name: string, install: (run: (program: string, ...words: string[]) => void) => void): string {
  const cwd = join(WORK_FOLDER, name);
  const stamp = join(cwd, '.installed');
  if (!existsSync(stamp)) {
    mkdirSync(cwd, { recursive: true });
    install((program, ...words) => execFileSync(program, words, { cwd, stdio: 'inherit' }));
    writeFileSync(stamp, '');
  }
  return cwd;
}

export const installLadybug = (): string =>
  installed('peers', (run) => run('npm', 'install', '--prefix', '.', '--loglevel=error', '@ladybugdb/core@0.22.0'));

/** Gives a Python that has the packages. It is the 3.14 of `.python-version`, since Morph-KGC's pandas has no later build. */
export function pythonWith(name: string, ...packages: string[]): string {
  const python = join('env', 'bin', 'python');
  const folder = installed(name, (run) => {
    run('python3', '-m', 'venv', 'env');
    run(python, '-m', 'pip', 'install', '--quiet', '--only-binary', 'pandas', ...packages);
  });
  return join(folder, python);
}
