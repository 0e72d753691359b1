import { type Cost, median } from './measure';

export interface Contestant {
  rounds: number;
  /** Checks its own result. */
  run(): Promise<Partial<Cost>>;
}

/** Prints each one's medians beside the first's. Rounds interleave, so that a noisy minute falls on everyone. */
export async function race(
  title: string,
  contestants: Record<string, Contestant>,
  ratio: 'times as fast' | 'times as long' = 'times as fast',
): Promise<void> {
  const entries = Object.entries(contestants).map(([name, one]) => ({ ...one, name, costs: [] as Partial<Cost>[] }));
  for (let round = 0; entries.some(({ rounds }) => round < rounds); round += 1)
    for (const { rounds, run, costs } of entries) if (round < rounds) costs.push(await run());
  const typical = (index: number, field: keyof Cost): number =>
    median(entries[index]?.costs.flatMap((cost) => cost[field] ?? []) ?? []);
  const shown = (value: number, digits: number): number | string =>
    Number.isNaN(value) ? '' : Number(value.toFixed(digits));
  const rows = entries.map(({ name }, index) => {
    const speed = typical(0, 'seconds') / typical(index, 'seconds');
    const row = {
      seconds: shown(typical(index, 'seconds'), 2),
      'CPU seconds': shown(typical(index, 'cpuSeconds'), 2),
      'peak MB': shown(typical(index, 'megabytes'), 0),
      [ratio]: shown(ratio === 'times as fast' ? speed : 1 / speed, 2),
    };
    return [name, row];
  });
  console.log(`\n${title} (medians)`);
  console.table(Object.fromEntries(rows));
}
