import * as fc from 'fast-check';

// Seeded, so that a failure repeats. SEED and RUNS explore further.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_240_301), numRuns: Number(process.env.RUNS ?? 40) });
