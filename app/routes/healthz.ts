export const loader = (): Response => Response.json({ status: 'ok' });
