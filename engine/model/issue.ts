export interface Issue {
  severity: 'error' | 'warning';
  code: string;
  /** Where in the document, as `nodes.0.properties.salary`. */
  path: string;
  message: string;
}

export const errorAt = (path: string, code: string, message: string): Issue => ({
  severity: 'error',
  code,
  path,
  message,
});

export const warningAt = (path: string, code: string, message: string): Issue => ({
  ...errorAt(path, code, message),
  severity: 'warning',
});

export const errorsOf = <T extends Issue>(issues: readonly T[]): T[] =>
  issues.filter(({ severity }) => severity === 'error');

export const messagesOf = (issues: readonly Issue[]): string[] => issues.map(({ message }) => message);
