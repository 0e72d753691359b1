export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

/** Text from a file must not move a terminal's cursor or change its colours. */
export const printLines = (lines: readonly string[]): void =>
  console.log(lines.join('\n').replace(/[^\P{Cc}\n\t]/gu, '\ufffd'));
