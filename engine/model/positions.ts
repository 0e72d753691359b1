import { z } from 'zod';

/** Where a person has put a diagram's shapes. It is no part of a document, so moving one makes no revision. */
export const positionsSchema = z.record(z.string().max(2_000), z.object({ x: z.number(), y: z.number() }));

export type Positions = z.infer<typeof positionsSchema>;
export type Point = Positions[string];
