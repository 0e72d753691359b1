import { z } from 'zod';
import { mappingSchema } from './mapping';

/** What a mapping editor holds, and what its Save sends. */
export const draftSchema = z.object({
  mapping: mappingSchema,
  /** The saved mapping that this is an edit of; absent for a new one. */
  saved: z.object({ id: z.string(), revision: z.int() }).optional(),
  /** An uploaded file that Save adds to the mapping's source. */
  attachment: z.object({ id: z.string(), name: z.string() }).optional(),
});

export type Draft = z.infer<typeof draftSchema>;
