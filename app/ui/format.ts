/** In UTC, like every time in the data, and so the same on the server and in any browser. */
export function formatTime(isoTime: string): string {
  const [day, clock = ''] = isoTime.split('T');
  return clock.startsWith('00:00:00') ? `${day}` : `${day} ${clock.slice(0, 5)} UTC`;
}

export const pageTitle = (...parts: (string | undefined)[]): { title: string }[] => [
  { title: [...parts.filter(Boolean), 'Mapwright'].join(' · ') },
];
