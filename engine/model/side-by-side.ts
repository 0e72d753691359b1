/**
 * Maps up to `most` items at once. It fails as it would one by one, with the error of the first item that fails, and
 * only when nothing is running any more.
 */
export async function sideBySide<Item, Result>(
  items: readonly Item[],
  most: number,
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const started: Promise<Result>[] = [];
  let hasFailed = false;
  const takeTurns = async (): Promise<void> => {
    while (!hasFailed && started.length < items.length) {
      const result = Promise.try(work, items[started.length] as Item, started.length);
      started.push(result);
      await result.catch(() => {
        hasFailed = true;
      });
    }
  };
  await Promise.all(Array.from({ length: Math.min(most, items.length) }, takeTurns));
  return Array.fromAsync(started);
}
